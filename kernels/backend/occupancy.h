/* Theoretical occupancy: how many blocks of a launch fit on one SM, and what limits them. */
#pragma once

#include "kernels/backend/backend.h"

/* What one block of a launch takes. */
typedef struct BlockResources {
  int registers; /* For each thread. */
  int threads;
  int shared_bytes; /* Static and dynamic together, without what the driver reserves. */
} BlockResources;

/* If several resources give the same number of blocks, the limit is the first of them here. */
typedef enum OccupancyLimit {
  OCCUPANCY_WARPS, /* The SM has too few warps left for another block. */
  OCCUPANCY_BLOCKS,
  OCCUPANCY_REGISTERS,
  OCCUPANCY_SHARED,
} OccupancyLimit;

typedef struct Occupancy {
  int blocks;   /* On one SM at once. 0 if a block does not fit. */
  int warps;    /* Those blocks' warps. */
  double share; /* Of the most warps that an SM holds, from 0 to 1. */
  OccupancyLimit limit;
} Occupancy;

/* Assumes the driver's default split of L1 and shared memory. Fails for a GPU that is newer than
 * the toolkit that gpush was built with. */
Error *occupancy_of(const DeviceInfo *info, BlockResources block, Occupancy *occupancy);

/* "warps", "blocks", "registers" or "shared memory". */
const char *occupancy_limit_name(OccupancyLimit limit);
