// reduce_by_key in one pass over memory. A head is the first item of a run. Its key is selected as
// by `unique`. The values get a scan that starts again at each head, so the value before a head has
// the total of the run that the head ends:
//
//   keys     a a a b b c
//   values   1 2 3 4 5 6
//   scan     1 3 6 4 9 6
//   totals         6   9, and 6 for the end of the input
//
// It is fast because keys and totals are packed in shared memory and written in whole lines, and
// only the tile's first total depends on the look-back.
#include "device/count_between.cuh"
#include "device/look_back.cuh"
#include "device/prefetch.cuh"
#include "device/run_heads.cuh"
#include "device/segmented_scan.cuh"
#include "device/stage.cuh"
#include "device/unstage.cuh"
#include "prelude/fold.cuh"
#include "prelude/keys.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::WarpStriped;

// What the look-back accumulates over a span of items.
struct Runs {
  Total tail; // The total of the values from the last head on.
  Either<IS_LONG, u64, u32> heads;
};

struct Shared {
  Keys::Item firsts[Tile::ITEMS];
  u8 padding[STAGING_PADDING];
  Total totals[Tile::ITEMS]; // Of the run before each head.
  Runs before;
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

// The end of the input ends the last run.
INLINE void finish(const Arguments &arguments, Runs all) {
  i64 count = all.heads;
  *arguments.count = count;
  if (count > arguments.capacity)
    guard_for(arguments).fail(FAULT_SHORT_OUTPUT, count, arguments.capacity);
  else if (count > 0)
    put(arguments.totals, count - 1, all.tail, guard_for(arguments));
}

// The first warp calls this. Lane 0 keeps what the other threads need of the earlier tiles.
INLINE void look_back_over_runs(const Arguments &arguments, Shared &shared, Runs in_tile) {
  auto join = [&](Runs a, Runs b) {
    return Runs{b.heads ? b.tail : Join{arguments}(a.tail, b.tail), a.heads + b.heads};
  };
  Partial<Runs> before = finish_look_back(descriptors_for<Runs>(arguments), in_tile, {}, join);
  if (lane_index() > 0) return;
  shared.before = before.total;
  if (blockIdx.x == gridDim.x - 1)
    finish(arguments, join_partials(join, before, {in_tile, true}).total);
}

// The run that the tile's first head ends began in an earlier tile. Thread 0 writes its total,
// which includes a staged one unless that head is the tile's first item.
INLINE void write_runs(const Arguments &arguments, const Shared &shared, int heads,
                       bool starts_with_head) {
  Guard guard = guard_for(arguments);
  i64 start = shared.before.heads;
  auto fitting = [&](int count) { return count_between(start, arguments.capacity, count); };
  if (threadIdx.x == 0 && heads > 0 && u64(start - 1) < u64(arguments.capacity)) {
    Total tail = shared.before.tail;
    put(arguments.totals, start - 1,
        starts_with_head ? tail : Join{arguments}(tail, shared.totals[0]), guard);
  }
  write_staged<Tile, WRITES_VECTORS>(
      SkewedOutput<Firsts>{arguments.firsts, arguments.firsts_skew, guard}, shared.firsts, 0,
      fitting(heads), start);
  write_staged<Tile, false>(SkewedOutput<Totals>{arguments.totals, arguments.totals_skew, guard},
                            shared.totals, 1, fitting(heads - 1), start);
}

KERNEL(THREADS, BLOCKS_PER_SM) reduce_runs(ARGUMENTS) {
  Shared &shared = *(Shared *)shared_memory();
  Guard guard = guard_for(arguments);
  prefetch_tile<Tile>(arguments.keys, arguments.prefetch_distance, arguments.length);
  prefetch_tile<Tile>(arguments.in, arguments.prefetch_distance, arguments.length);
  fill_tables(arguments.keys, guard);
  fill_tables(arguments.in, guard);
  Own own = Tile::warp_striped(blockIdx.x, arguments.length);
  auto loaded = load_tile(arguments.in, own, guard);
  auto keys = get_with_predecessor(arguments.keys, own, guard);
  auto heads = find_heads(equal_of(arguments), own, keys, guard);
  auto ranks = rank_in_tile<Tile>(static_shared_memory<u32[Tile::WARPS]>(), heads);
  stage_tile(shared.firsts, keys.items, ranks);

  auto values = items_of(loaded);
  auto warp =
      warp_segmented_scan(own, HeadMask<Own>::of(heads.masks), Join{arguments},
                          [&](int v, int k) { return convert<Total>(values.operand(v, k)); });
  auto tails =
      join_warp_tails<Tile>(warp.scan(), Tile::size(blockIdx.x, arguments.length), warp.join);
  Runs in_tile = {tails.whole.total, ranks.kept};
  if (warp_index() == 0) publish_aggregate(descriptors_for<Runs>(arguments), in_tile);
  Partial<Total> before_warp = tails.after({}, warp.join);
  FOR_EACH_VECTOR(v, Own) {
    Vector<Total, VECTOR_ITEMS> totals = {};
    values.vectors[v].stay_packed();
    warp.for_each(v, before_warp, [&](int k, Total previous, Total) { totals.set(k, previous); });
    stage_vector(shared.totals + ranks.rank(v), totals, ranks.mask(v));
  }
  if (warp_index() == 0) look_back_over_runs(arguments, shared, in_tile);
  __syncthreads();
  write_runs(arguments, shared, ranks.kept, warp.heads.at(0, 0));
}
