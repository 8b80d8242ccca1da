// What the timer queues around its events: a read that evicts L2, the gate, and a clock reading.
#include "device/machine.cuh"

// Ordinary loads displace what the cache holds, and they leave no dirty lines for the timed work to
// write back. The flush_buffer is all zeros, so the store never happens; it only keeps the compiler
// from dropping the loads.
KERNEL(THREADS) read_flush_buffer(ARGUMENTS) {
  const uint4 *from = arguments.flush_buffer + i64(blockIdx.x) * (THREADS * LOADS) + threadIdx.x;
  u32 seen = 0;
#pragma unroll
  for (int i = 0; i < LOADS; i++) {
    uint4 loaded = from[i * THREADS];
    seen |= loaded.x | loaded.y | loaded.z | loaded.w;
  }
  if (seen != 0) arguments.flush_buffer->x = seen;
}

// Holds back the rest of the queue until the host opens the gate. A host that is itself waiting for
// the queue never will, hence the limit.
KERNEL(1) hold_gate(ARGUMENTS) {
  u64 start = nanoseconds();
  while (*arguments.open == 0) {
    if (nanoseconds() - start > u64(arguments.patience)) {
      *arguments.gave_up = 1;
      return;
    }
    back_off();
  }
}

struct Reading {
  u64 nanoseconds, cycles;
};

// The first reading at `time` or later. It is taken just as the timer ticks, so that a coarse timer
// costs no accuracy. The limit is for a timer that stands still.
INLINE Reading reading_at(u64 time) {
  u64 now = nanoseconds();
  for (int tries = 0; now < time && tries < (1 << 16); tries++) now = nanoseconds();
  return {now, cycles()};
}

// Counts cycles for a few microseconds. Each SM has its own counter, so one thread reads both ends.
KERNEL(1) read_clock(ARGUMENTS) {
  Reading first = reading_at(nanoseconds() + 1);
  Reading last = reading_at(first.nanoseconds + CLOCK_NANOSECONDS);
  arguments.clock[0] = last.nanoseconds - first.nanoseconds;
  arguments.clock[1] = last.cycles - first.cycles;
}
