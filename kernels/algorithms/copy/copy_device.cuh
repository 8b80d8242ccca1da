// out[i] = in[i]; also sequence, fill and random, which copy a computed input. It runs at the speed
// of memory because each thread moves whole runs, and the tiles start where the output is aligned.
#include "device/thread_tile.cuh"

using CopyShare = Share<RUN, RUNS, THREADS * RUN>;

KERNEL(THREADS) copy_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  if (blockIdx.x == 0 && threadIdx.x < arguments.head)
    put(arguments.out, threadIdx.x, get(arguments.in, threadIdx.x, guard), guard);

  i64 first = arguments.head + i64(blockIdx.x) * (THREADS * RUNS * RUN) + threadIdx.x * RUN;
  auto share = CopyShare::between(first, arguments.length);
  store_runs(arguments.out, share, get_runs(arguments.in, share, guard), guard);
}
