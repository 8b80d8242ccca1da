/* What the shim's driver and the kernels that it runs both see. Valid as C, and as C++ with no
 * headers. */
#pragma once

/* What the lanes of a warp do together. Each brings a value and leaves with a result. */
typedef enum SimtOperation {
  SIMT_SHUFFLE, /* The value of the lane that it names. */
  SIMT_BALLOT,  /* The lanes whose values are not zero. */
  SIMT_MATCH,   /* The lanes whose values equal its own. */
  SIMT_SUM,
  SIMT_MINIMUM, /* Of the values as signed numbers, like the maximum. */
  SIMT_MAXIMUM,
} SimtOperation;

typedef struct SimtSite {
  const char *file;
  int line;
} SimtSite;

typedef struct SimtDimensions {
  unsigned x, y, z;
} SimtDimensions;

/* The running thread's view of the device. */
typedef struct SimtMachine {
  SimtDimensions thread, block, block_size, grid_size;
  void *shared;
  long long (*meet_warp)(SimtOperation, unsigned lanes, long long value, int source, SimtSite);
  /* Returns the number of threads that voted yes. */
  int (*meet_block)(int vote, SimtSite);
  /* Lets other blocks run. */
  void (*yield)(SimtSite);
  /* Says that something has happened which may end another thread's wait. */
  void (*note_progress)(void);
  unsigned long long (*nanoseconds)(void);
} SimtMachine;
