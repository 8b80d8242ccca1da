/* Readies a GPU for one sample: evicts L2, holds the queue at a gate, and reads the SM clock. */
#pragma once

#include "kernels/runtime/engine.h"

typedef enum Flush { FLUSH_READ, FLUSH_WRITE, FLUSH_NONE } Flush;

/* In pinned memory. */
typedef struct Gate {
  volatile uint32_t open, gave_up;
  volatile uint64_t clock[2]; /* Nanoseconds, and the cycles counted in them. */
} Gate;

/* Start one as {0}. */
typedef struct Stage {
  Engine *engine;
  Cache cache; /* Its own, so that users neither count these kernels nor clear them away. */
  void *read_ballast, *hold_gate, *read_clock;
  Gate *gate;
  void *ballast; /* Twice the size of L2, all zeros. */
  bool gate_has_run;
} Stage;

/* Does all that may wait for the queue, which nothing may once the gate is closed. Cheap to repeat,
 * and safe to repeat after a failure. */
Error *stage_prepare(Stage *stage, Engine *engine, Flush flush);
void stage_close(Stage *stage);

Error *stage_evict(Stage *stage, Flush flush);

/* The device must have been waited for since the last call. device_open_gate opens it. */
Error *stage_close_gate(Stage *stage);

/* After a wait: whether the gate ran out of time before it was opened. */
bool stage_gate_gave_up(const Stage *stage);

/* Queues a reading of the SM clock. After a wait, stage_hertz gives it, or 0 if it failed. */
Error *stage_read_clock(Stage *stage);
double stage_hertz(const Stage *stage);
