/* What the selecting algorithms share: checks, tuning, launch and traffic. */
#pragma once

#include "kernels/algorithms/algorithms.h"

/* What an algorithm decides by, besides the items. Either may be NULL. */
typedef struct Criteria {
  const Closure *closure;
  const Iterator *flags;
} Criteria;

/* Runs `program`, which has been begun and holds the criteria, with the kernel compact_tiles. */
Error *compaction_run(const Job *job, Program *program, Compaction compaction, Criteria criteria);
