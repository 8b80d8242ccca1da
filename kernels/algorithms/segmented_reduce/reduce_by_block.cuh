// A reduction with a block for each segment, for a short input or for long rows. The operator must
// be commutative. The program defines `Fold`, as for reduce_segments.cuh.
//
// It is fast because it searches nothing: a block waits for two offsets, and then for its items.
// A long segment would make one block slow. So the grid starts with a block for each tile of the
// input, which publishes that tile's total. A long segment's block reads only the items at its two
// ends, and takes those totals for the rest:
//
//   tiles      |   0   |   1   |   2   |   3   |   4   |
//   segment        x x | total | total | total | x x
//
// The ends are thus read twice, which costs little if segments are long or the input fits in L2.
#pragma once

#include "device/block_reduce.cuh"
#include "device/look_back.cuh"

// Vectors divide every segment.
using Own = ThreadTile<VECTOR_ITEMS, VECTORS, THREADS * VECTOR_ITEMS>;
using Running = Partial<Fold::Total>;

constexpr int TILE_ITEMS = VECTORS * Own::STRIDE;

struct JoinRunning {
  Fold fold;
  INLINE Running operator()(Running a, Running b) const {
    return join_partials(fold.in_any_order(), a, b);
  }
};

// The total of this thread's share of some items.
INLINE Running reduce_items(Fold fold, Segment items) {
  Running running = {};
#pragma unroll 1
  for (i64 first = items.start + threadIdx.x * VECTOR_ITEMS; first < items.end;
       first += TILE_ITEMS) {
    Fold::Subtotal total;
    load_tile(fold.arguments.in, Own::between(first, items.end), guard_for(fold.arguments))
        .for_all([&](int v, int k, auto item) {
          auto subtotal = fold.subtotal(item, v * Own::STRIDE + k);
          total = v + k == 0 ? subtotal : fold(total, subtotal);
        });
    running = join_partials(fold, running, {fold.widen(total, first), true});
  }
  return running;
}

// The total of this thread's share of the tiles from `first` to `end`. The whole block calls this.
INLINE Running reduce_tiles(Fold fold, int first, int end) {
  Running running = {};
#pragma unroll 1
  for (int tile = first + threadIdx.x; tile - lane_index() < end; tile += THREADS) {
    auto total = await_total(descriptors_for<Fold::Total>(fold.arguments), smaller(tile, end - 1));
    running = JoinRunning{fold}(running, {total, tile < end});
  }
  return running;
}

KERNEL(THREADS) reduce_by_block(ARGUMENTS) {
  Fold fold = {arguments};
  JoinRunning join = {fold};
  fill_tables(arguments.in, guard_for(arguments));
  i64 number = blockIdx.x - arguments.tiles;
  bool is_tile = number < 0;
  Segment segment = is_tile
                        ? Segment{i64(blockIdx.x) * TILE_ITEMS, i64(blockIdx.x + 1) * TILE_ITEMS}
                        : unchecked_segment(arguments, number);
  if (!is_tile && !check_segment(arguments, number, segment)) return;

  // One tile is read as quickly as its total.
  i64 first_tile = (segment.start + TILE_ITEMS - 1) / TILE_ITEMS;
  i64 end_tile = smaller(segment.end / TILE_ITEMS, arguments.tiles);
  bool takes_totals = end_tile - first_tile > 1;
  Segment items = {segment.start, takes_totals ? first_tile * TILE_ITEMS : segment.end};
  Running running = {};
#pragma unroll 1
  for (int side = 0; side <= takes_totals; side++, items = {end_tile * TILE_ITEMS, segment.end})
    running = join(running, reduce_items(fold, items));
  if (takes_totals) running = join(running, reduce_tiles(fold, int(first_tile), int(end_tile)));

  running = block_reduce(static_shared_memory<Running[THREADS / WARP]>(), running, THREADS, join);
  if (threadIdx.x > 0) return;
  if (is_tile)
    publish_total(descriptors_for<Fold::Total>(arguments), blockIdx.x, false, running.total);
  else
    fold.store(number, segment, running);
}
