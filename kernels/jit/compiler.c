#include "kernels/jit/compiler.h"

#include "kernels/support/process.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const Compiler *compiler_for(Target target) {
#ifdef GPUSH_CUDA_ROOT
  if (target == TARGET_DEVICE) return &nvrtc_compiler;
#endif
  return target == TARGET_CUB ? &nvcc_compiler : &host_compiler;
}

static bool find_under(const char *root, const char *name, Path *path) {
  if (!root || !*root) return false;
  Path joined;
  Error *error = path_format(&joined, "%s/%s", root, name);
  bool found = !error && realpath(joined.text, path->text);
  error_free(error);
  return found;
}

static const char *toolkit_on_path(Path *root) {
  Path nvcc;
  if (!process_find("nvcc", &nvcc) || !realpath(nvcc.text, root->text)) return NULL;
  for (int level = 0; level < 2 && strrchr(root->text, '/'); level++) *strrchr(root->text, '/') = 0;
  return root->text;
}

bool compiler_find_in_toolkit(const char *name, Path *path) {
  Path on_path;
  const char *roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), toolkit_on_path(&on_path),
#ifdef GPUSH_CUDA_ROOT
                         GPUSH_CUDA_ROOT,
#endif
                         "/usr/local/cuda"};
  for (int i = 0; i < COUNT_OF(roots); i++)
    if (find_under(roots[i], name, path)) return true;
  return false;
}

void compiler_identify_file(const char *path, Text *identity) {
  Path real;
  struct stat status = {0};
  if (realpath(path, real.text) && stat(real.text, &status) == 0) path = real.text;
  text_format(identity, "%s %lld %lld.%ld\n", path, (long long)status.st_size,
              (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/* A sum, since a folder lists its files in no fixed order. */
void compiler_identify_tree(const char *root, Text *identity) {
  Digest sum = {0};
  FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
  for (FTSENT *entry = NULL; tree && (entry = fts_read(tree));) {
    if (entry->fts_info != FTS_F) continue;
    const struct stat *status = entry->fts_statp;
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    Digest file =
        digest_extend(digest_of(facts, sizeof facts), entry->fts_path, entry->fts_pathlen);
    sum = (Digest){sum.low + file.low, sum.high + file.high};
  }
  if (tree) fts_close(tree);
  text_append(identity, &sum, sizeof sum);
}

void compiler_identify_options(const char *const *options, Text *identity) {
  for (; *options; options++) text_format(identity, "%s\n", *options);
}

static Error *write_in(const Path *folder, const char *name, const char *text) {
  Path path;
  TRY(path_format(&path, "%s/%s", folder->text, name));
  return file_replace(path.text, text, strlen(text));
}

/* Exporting only the entry point keeps two objects, built from two CCCLs, from sharing statics. */
static Error *run_in(const Path *folder, const char *const *command, Text *image) {
  TRY(write_in(folder, "exports.map", "{ global: gpush_entry; local: *; };\n"));
  Text log = {0};
  Error *error = process_run(command, folder->text, &log);
  text_free(&log);
  if (error) return error;
  Path output;
  TRY(path_format(&output, "%s/program.so", folder->text));
  return file_read(output.text, image);
}

Error *compiler_run(const char *const *command, const char *source_name, const char *source,
                    Text *image) {
  Path folder;
  TRY(folder_make_temporary(&folder));
  Error *error = write_in(&folder, source_name, source);
  if (!error) error = run_in(&folder, command, image);
  folder_remove(folder.text);
  return error;
}
