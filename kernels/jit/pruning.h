/* Keeps a store within its limit. The folder may hold a user's files too: only those with the exact
 * names that gpush gives are counted or deleted. */
#pragma once

#include "kernels/jit/store.h"

/* Accounts for a new entry. If the store is then too large, deletes the least recently used. */
Error *pruning_make_room(const Store *store, int64_t bytes);

/* Deletes every entry. */
Error *pruning_clear(const Path *folder);
