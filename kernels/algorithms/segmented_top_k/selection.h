/* Plans the kernels that select from each segment (segmented_top_k_device.cuh). */
#pragma once

#include "kernels/algorithms/top_k/top_k.h"

enum { SEGMENTS = TOP_K_INPUT_COUNT };

/* Whether the kernels take the job's keys and its k, which must be from 1 to the segments' mean
 * length. */
bool selection_fits(const Job *job);

void plan_selection_in_segments(Plan *plan, const Job *job);
