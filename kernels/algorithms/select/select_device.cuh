// Keeps the items that pass a predicate, in order, in one pass over memory. compact.cuh has the
// kernel and says why it is fast.
#include "algorithms/select/predicate.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Filter{{arguments}}); }
