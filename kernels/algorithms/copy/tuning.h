/* Chooses the tiles of a copy, and how far ahead its blocks prefetch. */
#pragma once

#include "kernels/runtime/tiling.h"

typedef struct CopyTuning {
  Tiling tiling;
  bool is_large;             /* See tiling_is_large. */
  int blocks_per_sm;         /* For the launch bounds. 0 leaves the registers to the compiler. */
  int64_t prefetch_distance; /* In tiles. 0 if no block prefetches for a later one. */
} CopyTuning;

CopyTuning copy_tuning(const DeviceInfo *info, const Iterator *in, const Iterator *out,
                       int64_t length);
