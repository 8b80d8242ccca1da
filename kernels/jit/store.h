/* Compiled code on disk: one file an entry, named by the digest of all that went into it. Any
 * number of processes may share a store, and none waits for another. */
#pragma once

#include "kernels/support/digest.h"
#include "kernels/support/files.h"

typedef struct Store {
  Path folder;
  int64_t limit; /* Bytes */
} Store;

/* $GPUSH_CACHE_DIR, else $XDG_CACHE_HOME/gpush, else ~/.cache/gpush. */
Error *store_locate(Path *folder);

/* Makes the folder if need be. Refuses one that others can write to, since its files get run. */
Error *store_open(Store *store);

Error *store_path(const Store *store, Digest key, Path *entry);

/* False if the entry is missing, damaged, or open to others' changes. */
bool store_read(const Path *entry, Digest key, Text *image);

/* May delete other entries to stay within the limit. */
Error *store_write(const Store *store, Digest key, const Text *image);

/* Whether entries have such a name. */
bool store_is_name(const char *name);
