// argmin and argmax with segments, on the host.
#include "algorithms/segmented_reduce/best_fold.cuh"

#include "algorithms/segmented_reduce/reduce_segments.hpp"
