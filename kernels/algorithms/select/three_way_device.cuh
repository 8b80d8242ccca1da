// A three-way partition in one pass over memory, by the kernel of compact.cuh. A tile ranks its
// first and second parts, from which the ranks of the rest follow. It stages the three parts one
// after another, and two warps look back at once, one for each count.
#include "algorithms/select/predicate.cuh"

// The second predicate is asked only about the items that fail the first.
struct SecondTest {
  using Predicate = Second;
  static INLINE const Second &predicate(const Arguments &arguments) { return arguments.second; }
  static INLINE bool passes(const Arguments &arguments, Guard &guard, Item item) {
    return !holds(arguments.keep, guard, item) && convert<bool>(arguments.second(guard, item));
  }
};

// The sizes of a tile's first two parts, which share a register, and where the parts are staged.
struct PartSizes {
  static_assert(Tile::ITEMS < 1 << 16);
  u32 packed;
  INLINE u32 of(int part) const { return part == 0 ? packed & 0xffff : packed >> 16; }

  // Bytes are staged a word at a time, so each part of them starts in a word of its own.
  static INLINE int after(int end) { return sizeof(Staging::Staged) == 1 ? (end | 3) + 1 : end; }
  INLINE int second_start() const { return after(of(0)); }
  INLINE int rest_start() const { return after(second_start() + of(1)); }
};

struct ThreeWays : Filter {
  INLINE void prepare() const { Filter::prepare(), Chooser<SecondTest>::prepare(arguments); }

  struct Loaded : Filter::Loaded {
    Chooser<SecondTest> second;
  };
  INLINE Loaded load(Own own) const {
    auto second = Chooser<SecondTest>::before_load(arguments, own);
    Loaded loaded = {Filter::load(own), second};
    loaded.second.after_load(arguments, own, loaded.items);
    return loaded;
  }

  struct Chosen {
    KeepMasks<Own> first, second;
  };
  INLINE Chosen choose(Own own, const Loaded &loaded) const {
    auto first = Filter::choose(own, loaded);
    auto second = loaded.second.choose(arguments, own, loaded.items, first);
    FOR_EACH_VECTOR(v, Own) second.masks[v] &= ~first.masks[v];
    return {first, second};
  }

  // Each of the two counts has its own status in a tile's descriptor.
  INLINE Descriptors<i64> descriptors(int part) const {
    return {arguments.descriptors + part * sizeof(u64), u64(arguments.epoch)};
  }

  struct Ranked {
    Ranks<Tile> first, second;
    u32 kept; // As in PartSizes.
    INLINE void stay_packed() { first.stay_packed(), second.stay_packed(); }
  };
  INLINE Ranked count(u32 tile, const Chosen &chosen) const {
    auto first = rank_in_tile<Tile>(shared().header.warp_counts[0], chosen.first);
    auto second = rank_in_tile<Tile>(shared().header.warp_counts[1], chosen.second);
    PartSizes sizes = {first.kept | second.kept << 16};
    if (threadIdx.x < 2)
      publish_count(descriptors(threadIdx.x), tile, tile == 0, sizes.of(threadIdx.x));
    return {first, second, sizes.packed};
  }

  INLINE void stage(u32 tile, const Items &items, const Ranked &ranks) const {
    Own own = Tile::warp_striped(tile, arguments.length);
    PartSizes sizes = {ranks.kept};
    Staging::stage(shared().items, items, ranks.first);
    Staging::stage(shared().items + sizes.second_start(), items, ranks.second);
    Ranks<Tile> rest;
    rest.kept = Tile::size(tile, arguments.length) - sizes.of(0) - sizes.of(1);
    FOR_EACH_VECTOR(v, Own) {
      u32 offset = smaller(Tile::warp_striped_offset() + v * Own::STRIDE,
                           Tile::size(tile, arguments.length));
      rest.packed[v] = (offset << 16 | (1u << own.count(v)) - 1) - ranks.first.packed[v] -
                       ranks.second.packed[v];
    }
    Staging::stage(shared().items + sizes.rest_start(), items, rest);
  }

  INLINE void look_back(u32 tile, PartSizes sizes) const {
    for (int part = warp_index(); part < 2; part += Tile::WARPS) {
      u64 before = tile == 0 ? 0 : count_before(descriptors(part), tile);
      if (lane_index() > 0) continue;
      if (tile > 0) publish_count(descriptors(part), tile, true, before + sizes.of(part));
      shared().header.kept_before[part] = before;
    }
    __syncthreads();
  }

  INLINE void write(u32 tile, u32 kept) const {
    const Arguments &a = arguments;
    PartSizes sizes = {kept};
    look_back(tile, sizes);
    i64 firsts = shared().header.kept_before[0], seconds = shared().header.kept_before[1];
    write_part(destination(), tile, 0, sizes.of(0), firsts);
    write_part(
        Destination<Second_out>{a.second_out, a.second_skew, a.second_capacity, a.second_count},
        tile, sizes.second_start(), sizes.of(1), seconds);
    write_part(Destination<Rest_out>{a.rest_out, a.rest_skew, a.rest_capacity, a.rest_count}, tile,
               sizes.rest_start(), Tile::size(tile, a.length) - sizes.of(0) - sizes.of(1),
               Tile::start(tile) - firsts - seconds);
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(ThreeWays{{{arguments}}}); }
