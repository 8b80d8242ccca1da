// argmin and argmax with a block for each segment.
#include "algorithms/segmented_reduce/best_fold.cuh"

#include "algorithms/segmented_reduce/reduce_by_block.cuh"
