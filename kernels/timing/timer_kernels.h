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
typedef struct TimerKernels {
  Engine *engine;
  Cache cache; /* Its own, so that users neither count these kernels nor clear them away. */
  void *read_flush_buffer, *hold_gate, *read_clock;
  Gate *gate;
  void *flush_buffer; /* Twice the size of L2, all zeros. */
  bool gate_has_run;
} TimerKernels;

/* Does all that may wait for the queue, which nothing may once the gate is closed. Cheap to repeat,
 * and safe to repeat after a failure. */
Error *timer_kernels_prepare(TimerKernels *kernels, Engine *engine, Flush flush);
void timer_kernels_close(TimerKernels *kernels);

Error *timer_kernels_evict_l2(TimerKernels *kernels, Flush flush);

/* The device must have been waited for since the last call. device_open_gate opens it. */
Error *timer_kernels_close_gate(TimerKernels *kernels);

/* After a wait: whether the gate ran out of time before it was opened. */
bool timer_kernels_gate_gave_up(const TimerKernels *kernels);

/* Queues a reading of the SM clock. After a wait, timer_kernels_hertz gives it, or 0 if it failed.
 */
Error *timer_kernels_read_clock(TimerKernels *kernels);
double timer_kernels_hertz(const TimerKernels *kernels);
