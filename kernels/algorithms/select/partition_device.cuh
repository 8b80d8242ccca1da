// A select that keeps the failing items too. They are staged backwards behind the passing ones,
// which is how they lie at the back of the output, so both parts leave by the same wide stores.
#include "algorithms/select/predicate.cuh"

struct Partition : Filter {
  INLINE void stage(u32 tile, const TileItems &items, const Places &places) const {
    TileShare share = own_share(tile, arguments.length);
    Item *first = staging().items, *last = first + tile_length(tile, arguments.length) - 1;
    FOR_EACH_RUN(r, TileShare) {
      u32 failing = ~places.chosen(r) & ((1u << share.count(r)) - 1);
      int failed_before = offset_in_tile() + r * TileShare::STRIDE - places.rank(r);
      stage_run(first + places.rank(r), items.runs[r], places.chosen(r));
      if (failing) stage_run<-1>(last - failed_before, items.runs[r], failing);
    }
  }

  INLINE void write(u32 tile, u32 kept, i64 kept_before) const {
    Selection::write(tile, kept, kept_before);
    int length = tile_length(tile, arguments.length);
    i64 failed_so_far = tile_start(tile) + length - (kept_before + kept);
    write_staged(arguments, staging().items, kept, length - kept, arguments.length - failed_so_far);
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(Partition{{{arguments}}}); }
