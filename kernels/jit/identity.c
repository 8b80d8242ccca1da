#include "kernels/jit/identity.h"

#include "kernels/support/digest.h"
#include "kernels/support/process.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Includes the change time (ctime) as well as the modification time, which archives and `cp -p` can
 * set back. The change time only moves forward. So if a file is edited during a compile, the result
 * is stored under a key that never comes up again. */
static Digest digest_of_file(const char *path, const struct stat *status) {
  int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                     status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
  return digest_extend(digest_of(facts, sizeof facts), path, strlen(path));
}

void identify_file(const char *path, Text *identity) {
  Path real;
  struct stat status = {0};
  if (realpath(path, real.text) && stat(real.text, &status) == 0) path = real.text;
  Digest digest = digest_of_file(path, &status);
  text_append(identity, &digest, sizeof digest);
}

/* Adds up the files' digests, so that the order in which a folder lists them does not matter. */
void identify_tree(const char *root, Text *identity) {
  Digest sum = {0};
  FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
  for (FTSENT *entry = NULL; tree && (entry = fts_read(tree));) {
    if (entry->fts_info != FTS_F) continue;
    Digest file = digest_of_file(entry->fts_path, entry->fts_statp);
    sum = (Digest){sum.low + file.low, sum.high + file.high};
  }
  if (tree) fts_close(tree);
  text_append(identity, &sum, sizeof sum);
}

void identify_options(const char *const *options, Text *identity) {
  for (; *options; options++) text_add_item(identity, *options);
}

static void identify_if_file(const char *path, size_t length, Text *identity) {
  Path file;
  struct stat status;
  (void)snprintf(file.text, sizeof file.text, "%.*s", (int)length, path);
  if (stat(file.text, &status) == 0 && S_ISREG(status.st_mode)) identify_file(file.text, identity);
}

/* A comma or a space may end a path or be part of it, so both readings are tried. */
void identify_named_files(const char *option, Text *identity) {
  for (const char *path = option; (path = strchr(path, '/')); path += strcspn(path, ", ")) {
    identify_if_file(path, strcspn(path, ", "), identity);
    if (strpbrk(path, ", ")) identify_if_file(path, strlen(path), identity);
  }
}

void identify_variables(const char *const *names, Text *identity) {
  for (; *names; names++) {
    const char *value = process_variable(*names);
    if (!value) continue;
    identify_options((const char *[]){*names, value, NULL}, identity);
    identify_named_files(value, identity);
  }
}

static bool is_script(const char *path) {
  char start[3] = "";
  FILE *file = fopen(path, "rbe");
  if (!file) return false;
  bool found = fgets(start, sizeof start, file) && strcmp(start, "#!") == 0;
  (void)fclose(file);
  return found;
}

static bool is_wrapper(const char *real_path, const struct stat *status) {
  static const char *const wrappers[] = {"ccache", "sccache", "distcc", "icecc"};
  enum { MAX_SCRIPT_BYTES = 256 << 10 };
  for (int i = 0; i < COUNT_OF(wrappers); i++)
    if (strcmp(strrchr(real_path, '/') + 1, wrappers[i]) == 0) return true;
  return status->st_size <= MAX_SCRIPT_BYTES && is_script(real_path);
}

/* Only wrappers are run with --version. Running every compiler would take longer than all the rest
 * of a disk hit. */
Error *identify_compiler(const char *path, Text *identity) {
  Path real;
  struct stat status;
  if (!realpath(path, real.text) || stat(real.text, &status) != 0) return file_error("run", path);
  Digest digest = digest_of_file(real.text, &status);
  text_append(identity, &digest, sizeof digest);
  if (!is_wrapper(real.text, &status)) return NULL;
  Text version = {0};
  Error *error = process_run((const char *[]){path, "--version", NULL}, "/", &version);
  text_join(identity, &version);
  text_free(&version);
  return error;
}

void identify_cxx_variables(Text *identity) {
  identify_variables((const char *[]){"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH",
                                      "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS",
                                      NULL},
                     identity);
}
