/* Compiled code on disk: one file an entry, named by the digest of all that went into it. */
#pragma once

#include "kernels/support/digest.h"
#include "kernels/support/files.h"

/* $GPUSH_CACHE_DIR, else $XDG_CACHE_HOME/gpush, else ~/.cache/gpush. */
Error *store_locate(Path *folder);

/* Makes the folder if need be. Refuses one that others can write to, since its files get run. */
Error *store_open(Path *folder);

Error *store_path(const Path *folder, Digest key, Path *entry);

/* False if the entry is missing or damaged. */
bool store_read(const Path *entry, Digest key, Text *image);

Error *store_write(const Path *entry, Digest key, const Text *image);

/* Deletes the entries, and no other file of the folder. */
Error *store_clear(const Path *folder);
