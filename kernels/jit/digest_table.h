/* uthash, set up for tables whose keys are digests. Those need no hashing. By default uthash exits
 * when it runs out of memory; here a failed HASH_ADD leaves the entry's `hh.tbl` NULL. */
#pragma once

#include "kernels/support/digest.h"

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)((const Digest *)(key))->low)
#include <uthash.h>
