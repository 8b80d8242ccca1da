#include "kernels/support/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Error *file_error(const char *action, const char *path) {
  ErrorKind kind = error_kind_of_errno(errno);
  return error_of_kind(kind, "cannot %s %s: %s%s", action, path, strerror(errno),
                       kind == ERROR_DISK_FULL ? "; free some space on that disk" : "");
}

Error *path_format(Path *path, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(path->text, sizeof path->text, format, arguments);
  va_end(arguments);
  if (length >= 0 && (size_t)length < sizeof path->text) return NULL;
  return error_new("the path %.60s... is too long", path->text);
}

Error *file_read(const char *path, Text *contents) {
  FILE *file = fopen(path, "rbe");
  if (!file) return file_error("read", path);
  char block[16384];
  struct stat status;
  bool fits = fstat(fileno(file), &status) != 0 || status.st_size <= FILE_MAX_READ_BYTES;
  for (size_t got = 0; fits && !contents->failed && (got = fread(block, 1, sizeof block, file));) {
    text_append(contents, block, got);
    fits = contents->length <= FILE_MAX_READ_BYTES;
  }
  Error *error = !fits          ? error_new("cannot read %s: it has more than 1 GiB", path)
                 : ferror(file) ? file_error("read", path)
                                : text_status(contents);
  (void)fclose(file);
  return error;
}

static Error *make_with_parents(const char *path, mode_t mode) {
  Path parent;
  TRY(path_format(&parent, "%s/", path));
  for (char *slash = strchr(parent.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(parent.text, mode) != 0 && errno != EEXIST) return file_error("make", parent.text);
    *slash = '/';
  }
  return NULL;
}

Error *folder_make(const char *path) { return make_with_parents(path, 0700); }

Error *folder_make_public(const char *path) { return make_with_parents(path, 0777); }

const char *folder_for_temporaries(void) {
  const char *chosen = getenv("TMPDIR");
  return chosen && access(chosen, W_OK | X_OK) == 0 ? chosen : "/tmp";
}

Error *folder_make_temporary(Path *path) {
  const char *root = folder_for_temporaries();
  TRY(path_format(path, "%s/gpush-XXXXXX", root));
  return mkdtemp(path->text) ? NULL : file_error("make a folder in", root);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  (void)remove(path);
  return 0;
}

void folder_remove(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

Error *folder_read(const char *folder, const char *name, Text *contents) {
  Path path;
  TRY(path_format(&path, "%s/%s", folder, name));
  return file_read(path.text, contents);
}

bool folder_has(const char *folder, const char *name) {
  Path path;
  Error *error = path_format(&path, "%s/%s", folder, name);
  bool found = !error && access(path.text, R_OK) == 0;
  error_free(error);
  return found;
}
