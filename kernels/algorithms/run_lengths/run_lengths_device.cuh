// Run-length encoding in one pass over memory. A head is the first item of a run. The heads are
// selected as by `unique`, and their offsets in the tile are staged beside them.
//
// A run's length is the distance from its head to the next head, so it is written by the tile that
// has the next head. That keeps the kernel fast however long the runs are: no length is summed item
// by item, and the look-back needs only the number of earlier heads and the position of the last.
//
//   tiles     |a a b b|b b b b|b c c d|
//   heads      0   2             9   11
//   lengths        2             7   2    Each is written by the head above it.
#include "algorithms/run_lengths/run_lengths_layout.h"
#include "device/count_between.cuh"
#include "device/look_back.cuh"
#include "device/prefetch.cuh"
#include "device/run_heads.cuh"
#include "device/stage.cuh"
#include "device/unstage.cuh"
#include "prelude/operators.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::WarpStriped;

struct Shared {
  RunLengthsHeader header;
  In::Item heads[Tile::ITEMS];
  u8 padding[STAGING_PADDING];
  u16 offsets[Tile::ITEMS];
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

INLINE Heads join_heads(Heads earlier, Heads later) {
  return {earlier.count + later.count, larger(earlier.last, later.last)};
}

INLINE void put_length(const Arguments &arguments, i64 run, i64 length) {
  if (u64(run) < u64(arguments.capacity)) put(arguments.lengths, run, length, guard_for(arguments));
}

// Each of the tile's heads ends the run before it. No run precedes the input's first head, so
// put_length ignores the run number -1.
INLINE void write_lengths(const Arguments &arguments, const u16 *offsets, int count, Heads before) {
  i64 start = Tile::start(blockIdx.x);
#pragma unroll 4
  for (int i = threadIdx.x; i < count; i += THREADS) {
    i64 previous = i > 0 ? offsets[i - 1] : before.last - start;
    put_length(arguments, before.count + i - 1, offsets[i] - previous);
  }
}

// The end of the input ends the last run.
INLINE void finish(const Arguments &arguments, Heads all) {
  put_length(arguments, all.count - 1, arguments.length - all.last);
  *arguments.count = all.count;
  if (all.count > arguments.capacity)
    guard_for(arguments).fail(FAULT_SHORT_OUTPUT, all.count, arguments.capacity);
}

KERNEL(THREADS, BLOCKS_PER_SM) encode_runs(ARGUMENTS) {
  Shared &shared = *(Shared *)shared_memory();
  Guard guard = guard_for(arguments);
  prefetch_tile<Tile>(arguments.in, arguments.prefetch_distance, arguments.length);
  Own own = Tile::warp_striped(blockIdx.x, arguments.length);
  auto loaded = get_with_predecessor(arguments.in, own, guard);
  auto ranks = rank_in_tile<Tile>(
      shared.header.warp_counts, find_heads(function_or<SameItems>(arguments), own, loaded, guard));
  stage_tile(shared.heads, loaded.items, ranks);
  stage_tile_offsets(shared.offsets, ranks);
  __syncthreads();

  int count = ranks.kept;
  if (warp_index() == 0) {
    Heads in_tile = {count, count > 0 ? Tile::start(blockIdx.x) + shared.offsets[count - 1] : 0};
    Heads before = look_back(descriptors_for<Heads>(arguments), in_tile, {{0, 0}, true},
                             [](Heads earlier, Heads later) { return join_heads(earlier, later); })
                       .total;
    if (lane_index() == 0) shared.header.before = before;
    if (lane_index() == 0 && blockIdx.x == gridDim.x - 1)
      finish(arguments, join_heads(before, in_tile));
  }
  __syncthreads();

  Heads before = shared.header.before;
  int fitting = count_between(before.count, arguments.capacity, count);
  write_staged<Tile, WRITES_VECTORS>(SkewedOutput<Firsts>{arguments.firsts, arguments.skew, guard},
                                     shared.heads, 0, fitting, before.count);
  write_lengths(arguments, shared.offsets, count, before);
}
