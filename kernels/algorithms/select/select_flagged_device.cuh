// Keeps the items whose flag is set, in order, in one pass over memory. The loads of the flags and
// of the items are in flight together. compact.cuh has the kernel and says why it is fast.
#include "algorithms/select/compact.cuh"

struct SelectFlagged : Selection {
  INLINE void prepare() const { fill_tables(arguments.flags, guard_for(arguments)); }

  struct Loaded {
    LazyTile<Flags, Own> flags;
    Items items;
  };
  INLINE Loaded load(Own own) const {
    return {load_tile(arguments.flags, own, guard_for(arguments)), Selection::load(own).items};
  }
  INLINE KeepMasks<Own> choose(Own own, const Loaded &loaded) const {
    KeepMasks<Own> keep = {};
    FOR_EACH_VECTOR(v, Own) {
      loaded.flags.for_each(
          v, [&](int k, auto flag) { add_if(convert<bool>(flag), keep.masks[v], 1u << k); });
    }
    return without_padding(own, keep);
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(SelectFlagged{{arguments}}); }
