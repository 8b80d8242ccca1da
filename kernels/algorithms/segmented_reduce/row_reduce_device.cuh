// reduce with short segments of one length.
#include "algorithms/segmented_reduce/total_fold.cuh"

#include "algorithms/segmented_reduce/reduce_rows.cuh"
