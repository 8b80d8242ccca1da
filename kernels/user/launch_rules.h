/* The rules that a launch of a user's kernel must keep. The driver refuses most launches that break
 * one without naming it, and lets the others fault the device. */
#pragma once

#include "kernels/jit/module.h"

/* Whether a kernel calls grid.sync(), which faults unless the launch is cooperative. */
typedef enum GridSync { GRID_SYNC_NEVER, GRID_SYNC_MAYBE, GRID_SYNC_ALWAYS } GridSync;

/* What a kernel's code asks of a launch, beyond what the driver reports. */
typedef struct Demands {
  int threads[3];       /* The only block that it runs with, or zeros. */
  bool counts_clusters; /* A launch's grid is in clusters. */
  GridSync grid_sync;
} Demands;

typedef struct UserKernel {
  const char *name, *source;
  void *handle;
  KernelFacts facts;
  Demands demands;
} UserKernel;

Demands launch_demands(const Module *module);

/* Checks the block and its shared memory. */
Error *launch_check_block(const UserKernel *kernel, const DeviceInfo *info, Grid grid);

/* Checks all of a launch. */
Error *launch_check(const UserKernel *kernel, Device *device, Grid grid);
