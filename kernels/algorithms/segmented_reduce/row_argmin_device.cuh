// argmin and argmax with short segments of one length.
#include "algorithms/segmented_reduce/best_fold.cuh"

#include "algorithms/segmented_reduce/reduce_rows.cuh"
