#include "kernels/jit/store.h"

#include "kernels/jit/pruning.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".gpush"
#define DEFAULT_LIMIT "1G"

/* An entry's time of modification is that of its last use, give or take USE_SECONDS. */
enum { KEY_DIGITS = 32, USE_SECONDS = 60 };

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

/* The XDG specification says to ignore a relative path. */
Error *store_locate(Path *folder) {
  const char *chosen = variable("GPUSH_CACHE_DIR");
  const char *caches = variable("XDG_CACHE_HOME");
  const char *home = variable("HOME");
  if (chosen) return path_format(folder, "%s", chosen);
  if (caches && *caches == '/') return path_format(folder, "%s/gpush", caches);
  if (home) return path_format(folder, "%s/.cache/gpush", home);
  return error_new("none of GPUSH_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
}

/* The unit is required: a bare 500 would mean bytes to some, and megabytes to others. */
static Error *read_limit(int64_t *limit) {
  static const char units[] = "KkMmGg";
  enum { MAX_DIGITS = 9 };
  const char *given = variable("GPUSH_CACHE_SIZE"), *size = given ? given : DEFAULT_LIMIT;
  size_t digits = strspn(size, "0123456789");
  const char *unit = size[digits] ? strchr(units, size[digits]) : NULL;
  if (digits == 0 || digits > MAX_DIGITS || !unit || size[digits + 1])
    return error_new("GPUSH_CACHE_SIZE must be a size such as 500M or 2G, got '%s'", size);
  *limit = strtoll(size, NULL, 10) << (10 + (unit - units) / 2 * 10);
  return NULL;
}

static bool others_can_write(const struct stat *status) {
  return status->st_uid != geteuid() || status->st_mode & (S_IWGRP | S_IWOTH);
}

static Error *find_or_make(const char *folder, Path *real) {
  if (realpath(folder, real->text)) return NULL;
  TRY(folder_make(folder));
  return realpath(folder, real->text) ? NULL : file_error("open", folder);
}

Error *store_open(Store *store) {
  Path given;
  struct stat status;
  TRY(read_limit(&store->limit));
  TRY(store_locate(&given));
  TRY(find_or_make(given.text, &store->folder));
  if (stat(store->folder.text, &status) != 0) return file_error("open", given.text);
  if (!S_ISDIR(status.st_mode)) return error_new("%s is no folder", given.text);
  if (status.st_uid != geteuid()) return error_new("%s belongs to another user", given.text);
  if (others_can_write(&status))
    return error_new("others can write to %s; make it yours alone (chmod go-w)", given.text);
  return NULL;
}

Error *store_path(const Store *store, Digest key, Path *entry) {
  return path_format(entry, "%s/%016" PRIx64 "%016" PRIx64 SUFFIX, store->folder.text, key.high,
                     key.low);
}

bool store_is_name(const char *name) {
  return strspn(name, "0123456789abcdef") == KEY_DIGITS && strcmp(name + KEY_DIGITS, SUFFIX) == 0;
}

/* An entry is the image and then a checksum, which loaders take for trailing bytes and ignore. */
static bool read_whole(const Path *entry, Digest key, Text *image) {
  Error *error = file_read(entry->text, image);
  bool has_image = !error && image->length > sizeof(Digest);
  error_free(error);
  if (!has_image) return false;
  image->length -= sizeof(Digest);
  Digest checksum = digest_extend(key, image->data, image->length);
  return memcmp(image->data + image->length, &checksum, sizeof checksum) == 0;
}

/* The folder is private now, but a file may date from when it was not. */
bool store_read(const Path *entry, Digest key, Text *image) {
  struct stat status;
  if (lstat(entry->text, &status) != 0 || !S_ISREG(status.st_mode) || others_can_write(&status))
    return false;
  if (!read_whole(entry, key, image)) {
    text_free(image);
    return false;
  }
  if (time(NULL) - status.st_mtime > USE_SECONDS) utimensat(AT_FDCWD, entry->text, NULL, 0);
  return true;
}

/* Room is made first, so that a writer who is killed has been counted. */
Error *store_write(const Store *store, Digest key, const Text *image) {
  Path entry;
  TRY(store_path(store, key, &entry));
  Digest checksum = digest_extend(key, image->data, image->length);
  TRY(pruning_make_room(store, (int64_t)(image->length + sizeof checksum)));
  Text contents = {0};
  text_join(&contents, image);
  text_append(&contents, &checksum, sizeof checksum);
  Error *error = text_status(&contents);
  if (!error) error = file_replace(entry.text, contents.data, contents.length);
  text_free(&contents);
  return error;
}
