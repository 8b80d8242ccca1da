#include "kernels/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Error *system_error(const char *action, const char *path) {
  return error_new("cannot %s %s: %s", action, path, strerror(errno));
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
  if (!file) return system_error("read", path);
  char block[16384];
  for (size_t got = 0; (got = fread(block, 1, sizeof block, file)) > 0;)
    text_append(contents, block, got);
  Error *error = ferror(file) ? system_error("read", path) : text_status(contents);
  (void)fclose(file);
  return error;
}

static bool write_all(int descriptor, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t written = write(descriptor, bytes, length);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes += written;
    length -= (size_t)written;
  }
  return true;
}

Error *file_replace(const char *path, const void *bytes, size_t length) {
  Path draft;
  TRY(path_format(&draft, "%s.XXXXXX", path));
  int descriptor = mkostemp(draft.text, O_CLOEXEC);
  if (descriptor < 0) return system_error("write", path);
  Error *error = write_all(descriptor, bytes, length) ? NULL : system_error("write", path);
  if (close(descriptor) != 0 && !error) error = system_error("write", path);
  if (!error && rename(draft.text, path) != 0) error = system_error("write", path);
  if (error) unlink(draft.text);
  return error;
}

static Error *make_with_parents(const char *path, mode_t mode) {
  Path parent;
  TRY(path_format(&parent, "%s/", path));
  for (char *slash = strchr(parent.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(parent.text, mode) != 0 && errno != EEXIST) return system_error("make", parent.text);
    *slash = '/';
  }
  return NULL;
}

Error *folder_make(const char *path) { return make_with_parents(path, 0700); }

Error *folder_make_public(const char *path) { return make_with_parents(path, 0777); }

Error *folder_make_temporary(Path *path) {
  const char *root = getenv("TMPDIR");
  if (!root || !*root) root = "/tmp";
  TRY(path_format(path, "%s/gpush-XXXXXX", root));
  return mkdtemp(path->text) ? NULL : system_error("make a folder in", root);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  (void)remove(path);
  return 0;
}

void folder_remove(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }
