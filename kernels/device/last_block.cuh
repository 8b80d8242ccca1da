// Lets the last block of a launch go on with what all the blocks have written.
#pragma once

#include "device/machine.cuh"

// The whole block calls this, once thread 0 has written the block's results or has seen them
// through a barrier. `finished` starts at zero, and the last block sets it back to zero.
INLINE bool is_last_block(u64 *finished) {
  bool is_last = false;
  if (threadIdx.x == 0) {
    fence();
    is_last = atomicAdd(finished, 1ull) == gridDim.x - 1;
    if (is_last) *finished = 0, fence();
  }
  return __syncthreads_or(is_last);
}
