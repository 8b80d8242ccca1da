/* Chooses the counters of the histogram's kernel (counters.cuh), and each block's share of the
 * work. */
#pragma once

#include "kernels/runtime/plan.h"
#include "kernels/runtime/tiling.h"

typedef struct HistogramTuning {
  Tiling tiling;

  /* The blocks of a group read the same tiles, and each counts one part of the bins. */
  int64_t groups, parts, part_bins;

  int slot_bits;       /* For SampledCounters: log2 of their number. Otherwise 0. */
  int64_t samples;     /* For SampledCounters: how many items a thread samples in a round. */
  int64_t round_tiles; /* How many tiles a block counts before it adds to the histogram. */
  int levels;          /* Of the tree of edges. */

  /* Shared memory has the counters, and then the tree. */
  int counter_words, shared_bytes;
} HistogramTuning;

HistogramTuning histogram_tuning(const Plan *plan, const Job *job, bool has_edges);
