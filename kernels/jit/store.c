#include "kernels/jit/store.h"

#include "kernels/support/atomic_file.h"
#include "kernels/support/integers.h"
#include "kernels/support/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utlist.h>

#define SUFFIX ".gpush"
#define DEFAULT_LIMIT "1G"

/* An entry's modification time records its last use. A read updates that time only if it is more
 * than TOUCH_SECONDS old. */
enum { KEY_DIGITS = 32, TOUCH_SECONDS = 60 };

/* The XDG specification says to ignore an XDG_CACHE_HOME that is relative. */
Error *store_locate(Path *folder) {
  const char *chosen = process_variable("GPUSH_CACHE_DIR");
  const char *caches = process_variable("XDG_CACHE_HOME");
  const char *home = process_variable("HOME");
  if (chosen) return path_format(folder, "%s", chosen);
  if (caches && *caches == '/') return path_format(folder, "%s/gpush", caches);
  if (home) return path_format(folder, "%s/.cache/gpush", home);
  return error_new("none of GPUSH_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
}

/* The unit is required: a bare 500 would mean bytes to some, and megabytes to others. */
static Error *read_limit(int64_t *limit) {
  static const char units[] = "KkMmGg";
  enum { MAX_DIGITS = 9 };
  const char *given = process_variable("GPUSH_CACHE_SIZE"), *size = given ? given : DEFAULT_LIMIT;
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

static bool is_entry_name(const char *name) {
  return strspn(name, "0123456789abcdef") == KEY_DIGITS && strcmp(name + KEY_DIGITS, SUFFIX) == 0;
}

/* An entry is the image followed by a checksum of the key and the image. dlopen ignores the
 * trailing bytes, so it can load the entry directly. */
static bool read_and_verify(const Path *entry, Digest key, Text *image) {
  Error *error = file_read(entry->text, image);
  bool has_image = !error && image->length > sizeof(Digest);
  error_free(error);
  if (!has_image) return false;
  image->length -= sizeof(Digest);
  Digest checksum = digest_extend(key, image->data, image->length);
  return memcmp(image->data + image->length, &checksum, sizeof checksum) == 0;
}

/* The file's permissions are checked too, since it may date from a time when the folder was not
 * private. */
bool store_read(const Path *entry, Digest key, Text *image) {
  struct stat status;
  if (lstat(entry->text, &status) != 0 || !S_ISREG(status.st_mode) || others_can_write(&status))
    return false;
  if (!read_and_verify(entry, key, image)) {
    text_free(image);
    return false;
  }
  if (time(NULL) - status.st_mtime > TOUCH_SECONDS) utimensat(AT_FDCWD, entry->text, NULL, 0);
  return true;
}

/* Pruning.
 *
 * Listing a full store takes as long as a compile, so the store's size is kept in a counter file.
 * The count is the file's length: a writer appends one byte for each block of its entry. Appends
 * are atomic, so no writer waits for a lock. Every version of gpush that shares the folder keeps
 * the counter this way, so its name and format must stay.
 *
 * An entry that is replaced, or deleted by hand, stays counted. That lasts until the count passes
 * the limit, when pruning lists the folder and corrects the count. */

#define COUNTER_FILE ".gpush-tally"

/* A temporary file of this age was left by a killed process. */
enum { ABANDONED_SECONDS = 24 * 60 * 60 };

/* Pruning frees 1 / PRUNE_DIVISOR of the limit, so that it is not needed again soon. */
enum { BLOCK_BYTES = 4096, PRUNE_DIVISOR = 8 };

typedef struct Entry {
  struct Entry *next;
  char name[48];
  int64_t blocks;
  struct timespec used;
} Entry;

static bool stat_file(DIR *listing, const char *name, struct stat *status) {
  return fstatat(dirfd(listing), name, status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISREG(status->st_mode);
}

static bool is_abandoned_temporary(DIR *listing, const char *name) {
  struct stat status;
  return atomic_file_is_temporary_name(name) && stat_file(listing, name, &status) &&
         time(NULL) - status.st_mtime > ABANDONED_SECONDS;
}

/* A file that another process has just deleted counts as deleted. */
static bool delete_file(DIR *listing, const char *name) {
  return unlinkat(dirfd(listing), name, 0) == 0 || errno == ENOENT;
}

/* Lists the entries, and returns their total size in blocks. Also deletes abandoned temporary
 * files. */
static int64_t list_entries(DIR *listing, Entry **entries) {
  int64_t blocks = 0;
  for (struct dirent *file = NULL; (file = readdir(listing));) {
    struct stat status;
    if (is_abandoned_temporary(listing, file->d_name)) delete_file(listing, file->d_name);
    if (!is_entry_name(file->d_name) || !stat_file(listing, file->d_name, &status)) continue;
    int64_t size = divide_up(status.st_size, BLOCK_BYTES);
    blocks += size;
    Entry *entry = malloc(sizeof *entry);
    if (!entry) continue; /* The entry stays counted, and is not pruned this time. */
    *entry = (Entry){.blocks = size, .used = status.st_mtim};
    memcpy(entry->name, file->d_name, strnlen(file->d_name, sizeof entry->name - 1));
    LL_PREPEND(*entries, entry);
  }
  return blocks;
}

static int by_last_use(const Entry *left, const Entry *right) {
  struct timespec a = left->used, b = right->used;
  if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
  return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* Deletes the least recently used entries until at most `max_blocks` are left, and returns the
 * blocks that are left. A process that has loaded a deleted entry can go on using it. */
static int64_t delete_oldest(DIR *listing, int64_t max_blocks) {
  Entry *entries = NULL, *entry = NULL, *next = NULL;
  int64_t blocks = list_entries(listing, &entries);
  LL_SORT(entries, by_last_use);
  LL_FOREACH_SAFE(entries, entry, next) {
    if (blocks > max_blocks && delete_file(listing, entry->name)) blocks -= entry->blocks;
    free(entry);
  }
  return blocks;
}

static int64_t read_counter(int counter) {
  struct stat status;
  return fstat(counter, &status) == 0 ? status.st_size : 0;
}

static bool add_to_counter(int counter, int64_t blocks) {
  static const char zeros[1024] = {0};
  while (blocks > 0) {
    ssize_t written = write(counter, zeros, (size_t)min_of(blocks, sizeof zeros));
    if (written < 0 && errno != EINTR) return false;
    blocks -= max_of(written, 0);
  }
  return true;
}

/* Prunes the store and corrects the counter, unless another process is doing so already. Blocks
 * that other processes count in the meantime are kept in the counter. The listing may have seen
 * them too, so the count can be too high. */
static bool prune(const Store *store, int counter, int64_t max_blocks) {
  if (flock(counter, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return true;
  DIR *listing = opendir(store->folder.text);
  if (!listing) return false;
  int64_t before = read_counter(counter), left = delete_oldest(listing, max_blocks);
  closedir(listing);
  return ftruncate(counter, left + max_of(read_counter(counter) - before, 0)) == 0;
}

/* A counter of zero has just been created, and says nothing of what the folder holds, so the folder
 * must be listed. */
static bool count_new_entry(const Store *store, int counter, int64_t blocks) {
  int64_t limit = store->limit / BLOCK_BYTES, counted = read_counter(counter);
  bool must_prune = counted == 0 || counted + blocks > limit;
  if (must_prune && !prune(store, counter, limit - max_of(limit / PRUNE_DIVISOR, blocks)))
    return false;
  return add_to_counter(counter, blocks);
}

/* Counts a new entry, and first prunes the store if the entry would not fit. */
static Error *reserve_space(const Store *store, int64_t bytes) {
  int64_t blocks = divide_up(bytes, BLOCK_BYTES);
  if (blocks > store->limit / BLOCK_BYTES)
    return error_new("it is larger than GPUSH_CACHE_SIZE allows");
  Path path;
  TRY(path_format(&path, "%s/" COUNTER_FILE, store->folder.text));
  int counter = open(path.text, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  bool worked = counter >= 0 && count_new_entry(store, counter, blocks);
  Error *error = worked ? NULL : file_error("write to", store->folder.text);
  if (counter >= 0) close(counter);
  return error;
}

/* The entry is counted before it is written, so the counter covers it even if this process is
 * killed. */
Error *store_write(const Store *store, Digest key, const Text *image) {
  Path entry;
  TRY(store_path(store, key, &entry));
  Digest checksum = digest_extend(key, image->data, image->length);
  TRY(reserve_space(store, (int64_t)(image->length + sizeof checksum)));
  Text contents = {0};
  text_join(&contents, image);
  text_append(&contents, &checksum, sizeof checksum);
  Error *error = text_status(&contents);
  if (!error) error = atomic_file_replace(entry.text, contents.data, contents.length);
  text_free(&contents);
  return error;
}

/* A claim is a lock on one byte of an empty file, at an offset that the key gives. The system drops
 * it when its process dies. */

#define CLAIMS_FILE ".gpush-claims"

bool store_claim(const Store *store, Digest key, int *claim) {
  Path path;
  Error *error = path_format(&path, "%s/" CLAIMS_FILE, store->folder.text);
  *claim = error ? -1 : open(path.text, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  error_free(error);
  struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key.low >> 2), .l_len = 1};
  if (*claim < 0 || fcntl(*claim, F_OFD_SETLK, &byte) == 0 || errno != EAGAIN) return true;
  close(*claim);
  *claim = -1;
  return false;
}

/* Whether the file is gpush's, and not a temporary file that is still being written. */
static bool may_delete(DIR *listing, const char *name) {
  return is_entry_name(name) || strcmp(name, COUNTER_FILE) == 0 || strcmp(name, CLAIMS_FILE) == 0 ||
         is_abandoned_temporary(listing, name);
}

Error *store_clear(const Path *folder) {
  DIR *listing = opendir(folder->text);
  if (!listing) return errno == ENOENT ? NULL : file_error("open", folder->text);
  Error *error = NULL;
  for (struct dirent *file = NULL; !error && (file = readdir(listing));)
    if (may_delete(listing, file->d_name) && !delete_file(listing, file->d_name))
      error = error_new("cannot delete %s/%s: %s", folder->text, file->d_name, strerror(errno));
  closedir(listing);
  return error;
}
