// Inclusive and exclusive scans, in one pass over memory with decoupled look-back.
//
// It is fast because items go straight from wide loads to registers to wide stores, with no trip
// through shared memory. During the look-back a thread holds its items in their own type. Their
// running totals, which are often wider, are computed only as they are stored. Meanwhile a prefetch
// of a later tile keeps the memory busy.
#include "device/block_scan.cuh"
#include "device/look_back.cuh"
#include "device/prefetch.cuh"
#include "prelude/fold.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Scan = BlockScan<Tile, Total, Join>;
static_assert(sizeof(Scan::Shared) <= SHARED_BYTES);

KERNEL(THREADS, BLOCKS_PER_SM) scan_tiles(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  prefetch_tile<Tile>(arguments.in, arguments.prefetch_distance, arguments.length);
  fill_tables(arguments.in, guard);
  Scan block = {*(Scan::Shared *)shared_memory(),
                {arguments},
                Tile::warp_striped(blockIdx.x, arguments.length)};
  auto items = get_tile(arguments.in, block.own, guard);
  auto prefix = [&](Total aggregate) {
    return look_back(descriptors_for<Total>(arguments), aggregate, initial(arguments), block.join);
  };
  block.scan(items, Tile::size(blockIdx.x, arguments.length), prefix,
             [&](int v, Partial<Total> before) {
               block.put_vector<EXCLUSIVE>(arguments.out, items, v, before, guard);
             });
}
