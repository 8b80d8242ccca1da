// The first of each run of equal neighbours, in one pass over memory. The item before a run comes
// from the next lane down, so only one item a warp is read twice.
//
// In place, the item before a tile needs no saving. Earlier tiles write as far as that position
// only if nothing at all has been dropped, and then they write the item that is there already; this
// tile and later ones write only after this one has published its count.
#include "algorithms/select/compact.cuh"
#include "prelude/operators.cuh"

struct Unique : Selection {
  struct Loaded {
    Item before_warp;
    TileItems items;
  };
  INLINE Loaded load(TileShare share) const {
    Guard guard = guard_for(arguments);
    bool reads_before = lane_index() == 0 && share.first > 0 && share.has(0, 0);
    return {reads_before ? get(arguments.in, share.first - 1, guard) : Item{},
            get_runs(arguments.in, share, guard)};
  }

  static INLINE Item item_before(const Loaded &loaded, int r) {
    bool wraps = lane_index() == WARP - 1 && r > 0;
    Item last = wraps ? loaded.items.at(r - (r > 0), RUN - 1) : loaded.items.at(r, RUN - 1);
    Item passed = from_lane(last, lane_index() - 1);
    return lane_index() == 0 && r == 0 ? loaded.before_warp : passed;
  }

  INLINE Choices choose(TileShare share, const Loaded &loaded) const {
    const auto &equal = function_or<SameItems>(arguments);
    return choose_where(share, [&](int r, int k) {
      Item before = k == 0 ? item_before(loaded, r) : loaded.items.at(r, k - 1);
      if (r == 0 && k == 0 && share.first == 0) return true;
      return may_call(equal, share, r, k) &&
             !holds(equal, guard_for(arguments), before, loaded.items.at(r, k));
    });
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Unique{{arguments}}); }
