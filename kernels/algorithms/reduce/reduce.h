/* Sums that gpush computes for its own use, such as the total of a batched copy's sizes. */
#pragma once

#include "kernels/runtime/job.h"

/* Waits for the sum of `in` as an i64. The timer sees neither this wait nor the traffic. */
Error *reduce_unobserved_sum(const Job *parent, const Iterator *in, int64_t *sum);
