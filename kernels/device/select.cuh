// The items that pass a predicate, in order, in one pass over memory. compact.cuh says how.
#include "device/predicate.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Filter{{arguments}}); }
