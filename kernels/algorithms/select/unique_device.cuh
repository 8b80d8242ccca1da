// Keeps the first item of each run of equal neighbours, in one pass over memory. compact.cuh has
// the kernel and says why it is fast.
#include "algorithms/select/unique.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Unique{{arguments}}); }
