// Lowers *mismatch to the first position at which two inputs differ. Both are read in whole runs,
// and only a thread that would improve on the answer so far touches it.
#include "algorithms/equal/agreement.cuh"
#include "device/thread_tile.cuh"

using EqualShare = Share<RUN, RUNS, THREADS * RUN>;

KERNEL(THREADS) find_mismatch(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  i64 first = i64(blockIdx.x) * (THREADS * RUNS * RUN) + threadIdx.x * RUN;
  auto share = EqualShare::between(first, arguments.length);
  auto left = get_runs(arguments.left, share, guard);
  auto right = get_runs(arguments.right, share, guard);

  int offset = EqualShare::SPAN;
  FOR_EACH_ITEM(r, k, EqualShare) {
    if (!items_agree(left.at(r, k), right.at(r, k), arguments.tolerance))
      offset = smaller(offset, r * EqualShare::STRIDE + k);
  }
  u64 position = first + offset;
  if (offset < share.left && position < load_relaxed(arguments.mismatch))
    atomicMin(arguments.mismatch, position);
}
