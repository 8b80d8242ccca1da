// The scans with keys, in one pass over memory. A thread turns its keys into one mask of heads as
// soon as they arrive, so only its items take registers during the look-back.
#include "algorithms/scan/scan_from_heads.cuh"
#include "device/run_heads.cuh"
#include "prelude/keys.cuh"

KERNEL(THREADS, BLOCKS_PER_SM) scan_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  prefetch_tile<Tile>(arguments.keys, arguments.prefetch_distance, arguments.length);
  prefetch_tile<Tile>(arguments.in, arguments.prefetch_distance, arguments.length);
  fill_tables(arguments.keys, guard);
  fill_tables(arguments.in, guard);
  Own own = Tile::warp_striped(blockIdx.x, arguments.length);
  auto loaded = load_tile(arguments.in, own, guard);
  auto heads =
      find_heads(equal_of(arguments), own, get_with_predecessor(arguments.keys, own, guard), guard);
  auto items = items_of(loaded);
  scan_from_heads(arguments, own, Tile::size(blockIdx.x, arguments.length), items,
                  HeadMask<Own>::of(heads.masks));
}
