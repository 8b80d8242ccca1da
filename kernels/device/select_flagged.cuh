// The items whose flag is set, in order, in one pass over memory. compact.cuh says how.
#include "device/compact.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  TileShare share = own_share(arguments.length);
  auto flags = get_runs(arguments.flags, share, guard);
  TileItems items = get_runs(arguments.in, share, guard);
  compact(arguments, items,
          choose(share, [&](int r, int k) { return convert<bool>(flags.at(r, k)); }));
}
