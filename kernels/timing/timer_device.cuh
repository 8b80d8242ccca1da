// The kernels that the timer queues around its events: one evicts L2, one holds the queue at the
// gate, one measures the SM clock, and one only takes a place in the queue.
#include "device/machine.cuh"

// Evicts L2 by reading the flush buffer. Unlike writing, that leaves no dirty lines for the timed
// work to write back. The buffer is all zeros, so the store never happens. It only keeps the
// compiler from dropping the loads.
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

// Holds back the rest of the queue until the host opens the gate. It gives up after a time limit,
// in case the host is itself waiting for the queue.
KERNEL(1) hold_gate(ARGUMENTS) {
  u64 start = nanoseconds();
  while (*arguments.open == 0) {
    if (nanoseconds() - start > u64(arguments.time_limit)) {
      *arguments.gave_up = 1;
      return;
    }
    back_off();
  }
}

KERNEL(1) do_nothing(ARGUMENTS) {}

struct Reading {
  u64 nanoseconds, cycles;
};

// Reads both clocks just as the global timer reaches `time`. Reading at a tick keeps a coarse timer
// from costing accuracy. The limit on tries is for a timer that has stopped.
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
