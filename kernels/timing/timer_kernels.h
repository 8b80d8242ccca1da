/* Launches the timer's kernels, which evict L2, hold the queue at a gate, and read the SM clock. */
#pragma once

#include "kernels/runtime/engine.h"

typedef enum Flush { FLUSH_READ, FLUSH_WRITE, FLUSH_NONE } Flush;

/* What the host and the timer's kernels share, in pinned memory. */
typedef struct Gate {
  volatile uint32_t open, gave_up;
  volatile uint64_t clock[2]; /* Nanoseconds, and the cycles counted in them. */
} Gate;

/* Initialize this as {0}. */
typedef struct TimerKernels {
  Engine *engine;
  Cache cache; /* Separate from the engine's, so gpu.cache_stats and cache clears skip it. */
  void *read_flush_buffer, *hold_gate, *read_clock, *do_nothing;
  Gate *gate;
  void *flush_buffer; /* Twice the size of L2, all zeros. */
  bool gate_has_run;
} TimerKernels;

/* Loads the kernels and allocates their memory. Both may wait for the queue, so call this before
 * the gate closes. It is cheap to call again, and safe to call again after a failure. */
Error *timer_kernels_prepare(TimerKernels *kernels, Engine *engine, Flush flush);
void timer_kernels_close(TimerKernels *kernels);

/* Queues a kernel that does nothing. */
Error *timer_kernels_pad_queue(TimerKernels *kernels);

/* Evicts L2, with the lines that an access policy has pinned unless another stream is busy. */
Error *timer_kernels_evict_l2(TimerKernels *kernels, Flush flush);

/* Evicts L2 except for the pinned lines, since the driver launches a kernel of its own to unpin
 * them. So FLUSH_READ launches exactly one kernel, and the other modes none. */
Error *timer_kernels_evict_unpinned(TimerKernels *kernels, Flush flush);

/* Queues the kernel that holds the queue until device_open_gate is called. The device must have
 * been waited for since the gate last closed. */
Error *timer_kernels_close_gate(TimerKernels *kernels);

/* After a wait: whether the gate ran out of time before it was opened. */
bool timer_kernels_gate_gave_up(const TimerKernels *kernels);

/* Queues a reading of the SM clock. After a wait, timer_kernels_hertz gives the clock's rate, or 0
 * if the reading failed. */
Error *timer_kernels_read_clock(TimerKernels *kernels);
double timer_kernels_hertz(const TimerKernels *kernels);
