#include "algorithms/segmented_top_k/fronts.cuh"
#include "device/machine.cuh"

KERNEL(THREADS) copy_fronts(ARGUMENTS) {
  i64 slot = i64(blockIdx.x) * THREADS + threadIdx.x;
  if (slot < arguments.slots) copy_front(arguments, slot);
}
