/* The interface between the shim's driver and the kernels that it runs. Valid as C, and as C++ with
 * no headers. */
#pragma once

/* A warp-level operation. Each lane passes a value and gets a result. */
typedef enum SimtOperation {
  SIMT_SHUFFLE, /* The value of the source lane. */
  SIMT_BALLOT,  /* The lanes whose values are not zero. */
  SIMT_MATCH,   /* The lanes whose values equal this lane's. */
  SIMT_SUM,
  SIMT_MINIMUM, /* The minimum and maximum compare as signed numbers. */
  SIMT_MAXIMUM,
} SimtOperation;

typedef struct SimtSite {
  const char *file;
  int line;
} SimtSite;

typedef struct SimtDimensions {
  unsigned x, y, z;
} SimtDimensions;

enum { SIMT_STATIC_SHARED_BYTES = 48 * 1024 };

/* The running thread's view of the device. */
typedef struct SimtMachine {
  SimtDimensions thread, block, block_size, grid_size;
  void *shared, *static_shared;
  long long (*sync_warp)(SimtOperation, unsigned lanes, long long value, int source, SimtSite);
  /* Returns the number of threads that voted yes. */
  int (*sync_block)(int vote, SimtSite);
  /* Lets other blocks run. */
  void (*yield)(SimtSite);
  /* Tells the deadlock detector of an event that may end another thread's wait. */
  void (*note_progress)(void);
  unsigned long long (*nanoseconds)(void);
} SimtMachine;
