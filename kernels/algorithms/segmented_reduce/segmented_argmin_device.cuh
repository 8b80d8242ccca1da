// argmin and argmax with segments.
#include "algorithms/segmented_reduce/best_fold.cuh"

#include "algorithms/segmented_reduce/reduce_segments.cuh"
