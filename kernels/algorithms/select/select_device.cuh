// The items that pass a predicate, in order, in one pass over memory. compact.cuh says how.
#include "algorithms/select/predicate.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Filter{{arguments}}); }
