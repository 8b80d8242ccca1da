// The first of each run of equal neighbours, in one pass over memory. The item before a run comes
// from the next lane down, so only one item a warp is read twice.
//
// In place, the item before a tile needs no saving. Earlier tiles write as far as that position
// only if nothing at all has been dropped, and then they write the item that is there already; this
// tile and later ones write only after this one has published its count.
#include "device/compact.cuh"
#include "prelude/operators.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  TileShare share = own_share(arguments.length);
  bool is_first = share.first == 0;
  Item before_warp{};
  if (lane_index() == 0 && !is_first && share.has(0, 0))
    before_warp = get(arguments.in, share.first - 1, guard);
  TileItems items = get_runs(arguments.in, share, guard);

  auto item_before = [&](int r) {
    bool wraps = lane_index() == WARP - 1 && r > 0;
    Item passed =
        from_lane(wraps ? items.at(r - (r > 0), RUN - 1) : items.at(r, RUN - 1), lane_index() - 1);
    return lane_index() == 0 && r == 0 ? before_warp : passed;
  };
  const auto &equal = function_or<SameItems>(arguments);
  compact(arguments, items, choose(share, [&](int r, int k) {
            Item before = k == 0 ? item_before(r) : items.at(r, k - 1);
            if (r == 0 && k == 0 && is_first) return true;
            return may_call(equal, share, r, k) && !holds(equal, guard, before, items.at(r, k));
          }));
}
