/* copy_batched and memcpy_batched. A batch is many ranges, each copied from a source to a
 * destination. The source and the destination are the batch's two sides. */
#pragma once

#include "kernels/algorithms/batched/batched_plan.h"

/* The operands. The two sides are iterators of the range kinds, whose lengths count ranges. If the
 * destination is a list of buffers, its `word` points to the host's copy of that list. */
enum { BATCH_SIZES, BATCH_FROM, BATCH_TO };

extern const Algorithm copy_batched_algorithm, memcpy_batched_algorithm;
