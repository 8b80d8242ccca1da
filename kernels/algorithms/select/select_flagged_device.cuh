// Keeps the items whose flag is set, in order, in one pass over memory. The loads of the flags and
// of the items are in flight together. compact.cuh has the kernel and says why it is fast.
#include "algorithms/select/compact.cuh"

struct SelectFlagged : Selection {
  struct Loaded {
    ThreadItemsOf<Flags, Own> flags;
    Items items;
  };
  INLINE Loaded load(Own own) const {
    Guard guard = guard_for(arguments);
    return {get_tile(arguments.flags, own, guard), get_tile(arguments.in, own, guard)};
  }
  INLINE KeepMasks<Own> choose(Own own, const Loaded &loaded) const {
    return keep_where(
        own, [&](int v, int k) { return convert<bool>(loaded.flags.vectors[v].operand(k)); });
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) compact_tiles(ARGUMENTS) { compact(SelectFlagged{{arguments}}); }
