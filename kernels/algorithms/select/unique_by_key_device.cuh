// unique with values, in one pass over memory. The offsets of the kept keys in their tile are
// staged behind the keys, and only the values at those offsets are read. So long runs cost little
// more than their keys.
#include "algorithms/select/unique.cuh"

struct UniqueWithValues : Unique {
  static INLINE u16 *offsets() { return (u16 *)(&shared() + 1); }

  INLINE void stage(u32 tile, const Items &items, const Ranked &ranks) const {
    Unique::stage(tile, items, ranks);
    stage_tile_offsets(offsets(), ranks);
  }

  // A thread has several values in flight before it stores the first.
  INLINE void copy_values(i64 from, int count, i64 to) const {
    Guard guard = guard_for(arguments);
#pragma unroll 1
    for (int first = threadIdx.x; first < count; first += VALUES_AT_ONCE * THREADS) {
      Values::Item values[VALUES_AT_ONCE];
#pragma unroll
      for (int k = 0, i = first; k < VALUES_AT_ONCE; k++, i += THREADS)
        if (i < count) values[k] = get(arguments.values, from + offsets()[i], guard);
#pragma unroll
      for (int k = 0, i = first; k < VALUES_AT_ONCE; k++, i += THREADS)
        if (i < count) put(arguments.values_out, to + i, values[k], guard);
    }
  }

  INLINE void write(u32 tile, u32 kept) const {
    i64 before = kept_before(arguments, tile, kept);
    write_part(destination(), tile, 0, kept, before);
    copy_values(Tile::start(tile), count_between(before, arguments.capacity, kept), before);
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) {
  compact(UniqueWithValues{{{arguments}}});
}
