// Both scans, in one pass over memory with decoupled look-back. Operands are always joined in
// order.
//
// It is fast because items go straight between wide accesses and registers, with no trip through
// shared memory, and because they wait for the look-back in their own width: the running totals,
// which are often wider, are only made as they are stored.
#include "device/look_back.cuh"
#include "device/prefetch.cuh"
#include "device/tile.cuh"
#include "prelude/fold.cuh"

using TileItems = RunsOf<In, TileShare>;
using OneRun = Share<RUN, 1, 0>;

struct Shared {
  Total warp_totals[WARPS];
  Partial before_warp[WARPS];
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

// Padding only comes after all real items, so what a harmless operator makes of it is never used.
INLINE bool may_join(const Arguments &arguments, TileShare share, int r, int k) {
  return may_call(function_or<DefaultJoin>(arguments), share, r, k);
}

INLINE Total fold_run(const Arguments &arguments, TileShare share, const TileItems &items, int r) {
  Total total = convert<Total>(items.at(r, 0));
#pragma unroll
  for (int k = 1; k < RUN; k++)
    if (may_join(arguments, share, r, k))
      total = Join{arguments}(total, convert<Total>(items.at(r, k)));
  return total;
}

// Gives each run the total of what comes before it in its warp; the first run has no such total.
// Returns the warp's total, which is only right if it has no padding.
INLINE Total scan_in_warp(const Arguments &arguments, TileShare share, const TileItems &items,
                          Total (&before)[RUNS]) {
  Join join = {arguments};
  Total carried{};
  FOR_EACH_RUN(r, TileShare) {
    bool real = may_join(arguments, share, r, 0);
    Total through = warp_running_fold(fold_run(arguments, share, items, r), real, join);
    if (r > 0 && real) through = join(carried, through);
    // Lane 0 gets the last lane's, which is what the next run starts from.
    Total below = from_lane(through, lane_index() - 1);
    before[r] = lane_index() == 0 ? carried : below;
    carried = from_lane(below, 0);
  }
  return carried;
}

// One warp publishes the tile's total and finds what comes before the tile, for its lane 0. The
// last tile's total is of no use to anyone, and may hold padding.
INLINE Partial look_back(const Arguments &arguments, Total tile_total) {
  Statuses statuses = {arguments.descriptors, u64(arguments.epoch)};
  Join join = {arguments};
  int tile = blockIdx.x;
  bool publishes = lane_index() == 0 && tile + 1 < gridDim.x;
  if (publishes && tile > 0) publish_total(statuses, tile, false, tile_total);
  Partial before = initial(arguments);
  if (tile > 0) before = {total_before<Total>(statuses, tile, join), true};
  if (publishes)
    publish_total(statuses, tile, true, join_partials(join, before, {tile_total, true}).total);
  return before;
}

INLINE void scan_across_warps(const Arguments &arguments, Shared &shared) {
  Join join = {arguments};
  int lane = lane_index(), whole_warps = tile_length(blockIdx.x, arguments.length) / WARP_ITEMS;
  Total through = warp_running_fold(shared.warp_totals[lane % WARPS], lane < whole_warps, join);
  Partial before_tile = from_lane(look_back(arguments, from_lane(through, WARPS - 1)), 0);
  Partial within = {from_lane(through, lane - 1), lane > 0 && lane <= whole_warps};
  if (lane < WARPS) shared.before_warp[lane] = join_partials(join, before_tile, within);
}

INLINE void store_run(const Arguments &arguments, TileShare share, const TileItems &items, int r,
                      Partial running) {
  Runs<Out::Item, OneRun> results = {};
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    Total before = running.total;
    if (may_join(arguments, share, r, k))
      running = join_partials(Join{arguments}, running, {convert<Total>(items.at(r, k)), true});
    results.set(0, k, convert<Out::Item>(EXCLUSIVE ? before : running.total));
  }
  put_runs(arguments.out, OneRun{share.position(r, 0), share.count(r)}, results,
           guard_for(arguments));
}

KERNEL(THREADS, BLOCKS_PER_SM) scan_tiles(ARGUMENTS) {
  Shared &shared = *(Shared *)shared_memory();
  prefetch_block(arguments.in, arguments.ahead, TILE, arguments.length);
  TileShare share = own_share(blockIdx.x, arguments.length);
  TileItems items = get_runs(arguments.in, share, guard_for(arguments));
  Total before[RUNS];
  Total warp_total = scan_in_warp(arguments, share, items, before);
  if (lane_index() == 0) shared.warp_totals[warp_index()] = warp_total;
  __syncthreads();
  if (warp_index() == 0) scan_across_warps(arguments, shared);
  __syncthreads();

  Partial before_warp = shared.before_warp[warp_index()];
  FOR_EACH_RUN(r, TileShare) {
    items.runs[r].stay_packed();
    Partial within = {before[r], (r > 0 || lane_index() > 0) && may_join(arguments, share, r, 0)};
    store_run(arguments, share, items, r, join_partials(Join{arguments}, before_warp, within));
  }
}
