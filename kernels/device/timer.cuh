// What the timer queues ahead of the start event: a read that evicts L2, and the gate.
#include "device/machine.cuh"

// Ordinary loads, unlike streaming ones, displace what the cache holds, and they leave no dirty
// lines for the timed work to write back. The ballast is all zeros, so the store never happens; it
// only keeps the compiler from dropping the loads.
KERNEL(THREADS) read_ballast(ARGUMENTS) {
  const uint4 *from = arguments.ballast + i64(blockIdx.x) * (THREADS * LOADS) + threadIdx.x;
  u32 seen = 0;
#pragma unroll
  for (int i = 0; i < LOADS; i++) {
    uint4 loaded = from[i * THREADS];
    seen |= loaded.x | loaded.y | loaded.z | loaded.w;
  }
  if (seen != 0) arguments.ballast->x = seen;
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
