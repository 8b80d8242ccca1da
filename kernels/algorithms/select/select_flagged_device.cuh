// The items whose flag is set, in order, in one pass over memory. compact.cuh says how.
#include "algorithms/select/compact.cuh"

struct SelectFlagged : Selection {
  struct Loaded {
    RunsOf<Flags, TileShare> flags;
    TileItems items;
  };
  INLINE Loaded load(TileShare share) const {
    Guard guard = guard_for(arguments);
    return {get_runs(arguments.flags, share, guard), get_runs(arguments.in, share, guard)};
  }
  INLINE Choices choose(TileShare share, const Loaded &loaded) const {
    return choose_where(
        share, [&](int r, int k) { return convert<bool>(loaded.flags.runs[r].operand(k)); });
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(SelectFlagged{{arguments}}); }
