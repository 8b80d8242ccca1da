/* What the selecting algorithms share: checks, tuning, launch and traffic. */
#pragma once

#include "kernels/algorithms/algorithms.h"

/* How one algorithm differs from another. What it does not use is NULL. */
typedef struct Criteria {
  const Closure *closure;
  const Iterator *flags;
  bool keeps_rest; /* The items that fail go to the back of the output. */
  bool cub_lacks_in_place;
} Criteria;

/* Runs `program`, which has been begun and holds the criteria, with the kernel compact_tiles. */
Error *compaction_run(const Job *job, Program *program, Compaction compaction, Criteria criteria);
