// Copies the first k items of each sorted segment (fronts.cuh). A thread takes one slot of the
// output, so the stores are coalesced.
#include "algorithms/segmented_top_k/fronts.cuh"
#include "device/machine.cuh"

KERNEL(THREADS) copy_fronts(ARGUMENTS) {
  i64 slot = i64(blockIdx.x) * THREADS + threadIdx.x;
  if (slot < arguments.slots) copy_front(arguments, slot);
}
