// reduce with a block for each segment.
#include "algorithms/segmented_reduce/total_fold.cuh"

#include "algorithms/segmented_reduce/reduce_by_block.cuh"
