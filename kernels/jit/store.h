/* The disk cache of compiled code. Each entry is one file, named by its key: a digest of everything
 * that went into the build. Any number of processes may share a store. No call here waits for one.
 *
 * The folder may hold a user's files too. Only files whose names have exactly gpush's forms are
 * counted or deleted. */
#pragma once

#include "kernels/support/digest.h"
#include "kernels/support/files.h"

typedef struct Store {
  Path folder;
  int64_t limit; /* Bytes */
} Store;

/* The store's folder: $GPUSH_CACHE_DIR, else $XDG_CACHE_HOME/gpush, else ~/.cache/gpush. */
Error *store_locate(Path *folder);

/* Makes the folder if it is missing. Refuses a folder that other users can write to, because the
 * entries are code that gpush will run. */
Error *store_open(Store *store);

Error *store_path(const Store *store, Digest key, Path *entry);

/* Returns false if the entry is missing, damaged, or writable by other users. */
bool store_read(const Path *entry, Digest key, Text *image);

/* Writes an entry. If the store would exceed its limit, first deletes the least recently used. */
Error *store_write(const Store *store, Digest key, const Text *image);

/* Tells other processes that this one is compiling an entry, until `claim` is closed. Returns false
 * if another has claimed it. Claims only save time, so any other failure returns true. `claim` is
 * -1 if there is nothing to close. */
bool store_claim(const Store *store, Digest key, int *claim);

/* Deletes every entry in `folder`. */
Error *store_clear(const Path *folder);
