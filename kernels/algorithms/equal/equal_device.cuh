// Lowers *mismatch, taken as unsigned, to the first position at which two inputs differ.
//
// It is fast because both inputs are read in whole vectors, and a thread makes an atomic only if it
// has found an earlier difference than the best so far.
#include "algorithms/equal/agreement.cuh"
#include "device/tiling.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::BlockStriped;

KERNEL(THREADS) find_mismatch(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  Own own = Tile::block_striped(Tile::start(blockIdx.x), arguments.length);
  auto left = get_tile(arguments.left, own, guard);
  auto right = get_tile(arguments.right, own, guard);

  Agreement agree = agreement_for(arguments);
  int offset = Own::SPAN;
  FOR_EACH_ITEM(v, k, Own) {
    if (!agree(left.at(v, k), right.at(v, k))) offset = smaller(offset, v * Own::STRIDE + k);
  }
  u64 position = own.first + offset, *best = (u64 *)arguments.mismatch;
  if (offset < own.remaining && position < load_relaxed(best)) atomicMin(best, position);
}
