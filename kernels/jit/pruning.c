/* Listing a full store takes as long as a compile, so its size is kept in a tally: a file with one
 * byte for each block of the entries. Appending needs no lock. An entry that is replaced or deleted
 * by hand stays counted, until the tally passes the limit and the listing corrects it. */
#include "kernels/jit/pruning.h"

#include "kernels/support/atomic_file.h"
#include "kernels/support/integers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define TALLY ".gpush-tally"

/* No living process spends this long on a draft. */
enum { DRAFT_SECONDS = 24 * 60 * 60 };

/* Each eviction frees 1 / SLACK of the limit, so that the next is far off. */
enum { BLOCK_BYTES = 4096, SLACK = 8 };

typedef struct Entry {
  char name[48];
  int64_t blocks;
  struct timespec used;
} Entry;

static bool stat_file(DIR *listing, const char *name, struct stat *status) {
  return fstatat(dirfd(listing), name, status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISREG(status->st_mode);
}

static bool is_abandoned_draft(DIR *listing, const char *name) {
  struct stat status;
  return atomic_file_is_name(name) && stat_file(listing, name, &status) &&
         time(NULL) - status.st_mtime > DRAFT_SECONDS;
}

/* Someone else may have been quicker. */
static bool delete_file(DIR *listing, const char *name) {
  return unlinkat(dirfd(listing), name, 0) == 0 || errno == ENOENT;
}

/* Appends an Entry for each, and returns their blocks. Deletes abandoned drafts on its way. */
static int64_t list_entries(DIR *listing, Text *entries) {
  int64_t blocks = 0;
  for (struct dirent *file = NULL; (file = readdir(listing));) {
    struct stat status;
    if (is_abandoned_draft(listing, file->d_name)) delete_file(listing, file->d_name);
    if (!store_is_name(file->d_name) || !stat_file(listing, file->d_name, &status)) continue;
    Entry entry = {.blocks = divide_up(status.st_size, BLOCK_BYTES), .used = status.st_mtim};
    memcpy(entry.name, file->d_name, strnlen(file->d_name, sizeof entry.name - 1));
    text_append(entries, &entry, sizeof entry);
    blocks += entry.blocks;
  }
  return blocks;
}

static int by_last_use(const void *left, const void *right) {
  struct timespec a = ((const Entry *)left)->used, b = ((const Entry *)right)->used;
  if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
  return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* Returns the blocks that are left. A process that has a deleted entry loaded keeps it. */
static int64_t trim(DIR *listing, int64_t most_blocks) {
  Text list = {0};
  int64_t blocks = list_entries(listing, &list);
  Entry *entries = (Entry *)list.data;
  size_t count = list.length / sizeof *entries;
  if (count > 0) qsort(entries, count, sizeof *entries, by_last_use);
  for (size_t i = 0; i < count && blocks > most_blocks; i++)
    if (delete_file(listing, entries[i].name)) blocks -= entries[i].blocks;
  text_free(&list);
  return blocks;
}

static int64_t read_tally(int tally) {
  struct stat status;
  return fstat(tally, &status) == 0 ? status.st_size : 0;
}

static bool add_to_tally(int tally, int64_t blocks) {
  static const char marks[1024] = {0};
  while (blocks > 0) {
    ssize_t written = write(tally, marks, (size_t)min_of(blocks, sizeof marks));
    if (written < 0 && errno != EINTR) return false;
    blocks -= max_of(written, 0);
  }
  return true;
}

/* What others add meanwhile stays in the tally, though the listing may have seen it too. */
static bool recount(const Store *store, int tally, int64_t most_blocks) {
  if (flock(tally, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return true;
  DIR *listing = opendir(store->folder.text);
  if (!listing) return false;
  int64_t before = read_tally(tally), left = trim(listing, most_blocks);
  closedir(listing);
  return ftruncate(tally, left + max_of(read_tally(tally) - before, 0)) == 0;
}

/* An empty tally is a new one, which knows nothing of what the folder holds. */
static bool account(const Store *store, int tally, int64_t blocks) {
  int64_t limit = store->limit / BLOCK_BYTES, counted = read_tally(tally);
  bool is_due = counted == 0 || counted + blocks > limit;
  if (is_due && !recount(store, tally, limit - max_of(limit / SLACK, blocks))) return false;
  return add_to_tally(tally, blocks);
}

Error *pruning_make_room(const Store *store, int64_t bytes) {
  int64_t blocks = divide_up(bytes, BLOCK_BYTES);
  if (blocks > store->limit / BLOCK_BYTES)
    return error_new("it is larger than GPUSH_CACHE_SIZE allows");
  Path path;
  TRY(path_format(&path, "%s/" TALLY, store->folder.text));
  int tally = open(path.text, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  bool worked = tally >= 0 && account(store, tally, blocks);
  Error *error = worked ? NULL : file_error("write to", store->folder.text);
  if (tally >= 0) close(tally);
  return error;
}

static bool is_ours(DIR *listing, const char *name) {
  return store_is_name(name) || strcmp(name, TALLY) == 0 || is_abandoned_draft(listing, name);
}

Error *pruning_clear(const Path *folder) {
  DIR *listing = opendir(folder->text);
  if (!listing) return errno == ENOENT ? NULL : file_error("open", folder->text);
  Error *error = NULL;
  for (struct dirent *file = NULL; !error && (file = readdir(listing));)
    if (is_ours(listing, file->d_name) && !delete_file(listing, file->d_name))
      error = error_new("cannot delete %s/%s: %s", folder->text, file->d_name, strerror(errno));
  closedir(listing);
  return error;
}
