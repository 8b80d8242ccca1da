// A select that also writes the rejected items, in reverse, at the back of the output. It is one
// pass over memory, by the kernel of compact.cuh.
//
// The rejected items are staged backwards behind the selected ones. That is their order in the
// output, so both parts are written with the same coalesced stores. With capitals selected:
//
//   tile     |A b c D e F|
//   staged   |A D F|e c b|
#include "algorithms/select/predicate.cuh"

struct Partition : Filter {
  INLINE void stage(u32 tile, const Items &items, const Ranks<Tile> &ranks) const {
    Own own = Tile::warp_striped(tile, arguments.length);
    auto *first = shared().items, *last = first + Tile::size(tile, arguments.length) - 1;
    FOR_EACH_VECTOR(v, Own) {
      u32 rejected = ~ranks.mask(v) & ((1u << own.count(v)) - 1);
      int rejected_before = Tile::warp_striped_offset() + v * Own::STRIDE - ranks.rank(v);
      Staging::stage<1>(first + ranks.rank(v), items, v, ranks.mask(v));
      if (rejected) Staging::stage<-1>(last - rejected_before, items, v, rejected);
    }
  }

  INLINE void write(u32 tile, u32 kept) const {
    i64 before = kept_before(arguments, tile, kept);
    write_part(destination(), tile, 0, kept, before);
    int size = Tile::size(tile, arguments.length);
    i64 rejected_so_far = Tile::start(tile) + size - (before + kept);
    write_items_from(destination(), tile, kept, size - kept, arguments.length - rejected_so_far);
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Partition{{{arguments}}}); }
