#include "kernels/jit/store.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".gpush"
enum { KEY_DIGITS = 32 };

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

Error *store_locate(Path *folder) {
  const char *chosen = variable("GPUSH_CACHE_DIR");
  const char *caches = variable("XDG_CACHE_HOME");
  const char *home = variable("HOME");
  if (chosen) return path_format(folder, "%s", chosen);
  if (caches) return path_format(folder, "%s/gpush", caches);
  if (home) return path_format(folder, "%s/.cache/gpush", home);
  return error_new("none of GPUSH_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
}

Error *store_open(Path *folder) {
  Path given;
  struct stat status;
  TRY(store_locate(&given));
  TRY(folder_make(given.text));
  if (!realpath(given.text, folder->text) || stat(folder->text, &status) != 0)
    return error_new("cannot open %s: %s", given.text, strerror(errno));
  if (status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
    return error_new("others can write to %s; make it yours alone (chmod go-w)", given.text);
  return NULL;
}

Error *store_path(const Path *folder, Digest key, Path *entry) {
  return path_format(entry, "%s/%016" PRIx64 "%016" PRIx64 SUFFIX, folder->text, key.high, key.low);
}

/* An entry is the image and then a checksum, which loaders take for trailing bytes and ignore. */
bool store_read(const Path *entry, Digest key, Text *image) {
  Error *error = file_read(entry->text, image);
  bool whole = !error && image->length > sizeof(Digest);
  error_free(error);
  if (whole) {
    image->length -= sizeof(Digest);
    Digest checksum = digest_extend(key, image->data, image->length);
    whole = memcmp(image->data + image->length, &checksum, sizeof checksum) == 0;
  }
  if (!whole) text_free(image);
  return whole;
}

Error *store_write(const Path *entry, Digest key, const Text *image) {
  Digest checksum = digest_extend(key, image->data, image->length);
  Text contents = {0};
  text_join(&contents, image);
  text_append(&contents, &checksum, sizeof checksum);
  Error *error = text_status(&contents);
  if (!error) error = file_replace(entry->text, contents.data, contents.length);
  text_free(&contents);
  return error;
}

/* Also matches the draft of an entry whose writer was killed. */
static bool is_entry(const char *name) {
  return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
         strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

Error *store_clear(const Path *folder) {
  DIR *listing = opendir(folder->text);
  if (!listing)
    return errno == ENOENT ? NULL : error_new("cannot open %s: %s", folder->text, strerror(errno));
  Error *error = NULL;
  for (struct dirent *file = NULL; !error && (file = readdir(listing));)
    if (is_entry(file->d_name) && unlinkat(dirfd(listing), file->d_name, 0) != 0 && errno != ENOENT)
      error = error_new("cannot delete %s/%s: %s", folder->text, file->d_name, strerror(errno));
  closedir(listing);
  return error;
}
