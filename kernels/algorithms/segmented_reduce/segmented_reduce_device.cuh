// reduce with segments.
#include "algorithms/segmented_reduce/total_fold.cuh"

#include "algorithms/segmented_reduce/reduce_segments.cuh"
