/* What reductions and scans share. */
#pragma once

#include "kernels/algorithms/algorithms.h"

/* Begins a program with all that kernels/prelude/fold.cuh needs. `starts_at_zero` is for a sum that
 * has no init and yet needs a total of no items. */
void fold_begin(const Job *job, Program *program, const char *folder, const char *name, Fold fold,
                bool starts_at_zero);
