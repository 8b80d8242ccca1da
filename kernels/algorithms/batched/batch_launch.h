/* How gpush's own kernels share out a batched copy: see
 * kernels/algorithms/batched/batched_device.cuh. */
#pragma once

#include "kernels/algorithms/algorithms.h"

bool batch_side_is_memory(const Iterator *side);

/* For a batch that has been checked, and that is not empty. */
Error *batch_launch(const Job *job, Program *program, const Batch *batch);
