/* The shared memory of find's kernel, whose size the plan needs. Valid as C, and as C++ after
 * prelude/interface.h. */
#pragma once

#ifndef __cplusplus
#include "kernels/prelude/interface.h"
#endif

typedef struct FindShared {
  unsigned long long tile; /* The tile that the block has claimed. */
  unsigned offset;         /* Where in that tile the first item passes. */
  FaultLatch latch;        /* These two catch the block's faults, which the host never sees. */
  FaultReport report;
} FindShared;
