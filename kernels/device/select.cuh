// The items that pass a predicate, in order, in one pass over memory. compact.cuh says how.
#include "device/compact.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  TileShare share = own_share(arguments.length);
  TileItems items = get_runs(arguments.in, share, guard);
  compact(arguments, items, choose_by(arguments.keep, share, items, guard));
}
