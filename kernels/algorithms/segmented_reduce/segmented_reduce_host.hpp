// reduce with segments, on the host.
#include "algorithms/segmented_reduce/total_fold.cuh"

#include "algorithms/segmented_reduce/reduce_segments.hpp"
