// A merge of two sorted inputs by merge path, as in cub::DeviceMerge. split_tiles finds where each
// tile of the result ends in each input, and each block of merge_tiles makes one (merge_tile.cuh).
//
// It is fast because every block has the same work whatever the keys are, and because a buffer's
// keys reach shared memory in 16-byte asynchronous copies, which take no registers.
#include "algorithms/merge/merge_tile.cuh"
#include "algorithms/order/order.cuh"

// The two inputs, as the `Runs` of merge_tile.cuh.
struct Inputs {
  using Entry = Aligned<KeyAlone<Key>>;
  const Arguments &arguments;
  Guard guard;

  template <class Use> INLINE auto with(int run, Use use) const {
    return run == 0 ? use(arguments.first) : use(arguments.second);
  }
  INLINE i64 length(int run) const {
    return run == 0 ? arguments.length - arguments.second_length : arguments.second_length;
  }
  INLINE Key key(int run, i64 i) const {
    return with(run, [&](const auto &in) { return convert<Key>(get(in, i, guard)); });
  }
  INLINE bool less(Key a, Key b) const { return holds(order_of(arguments), guard, a, b); }
  INLINE int skew(int run, i64 first) const {
    return with(run, [&](const auto &in) { return skew_of(in, first); });
  }
  INLINE void stage(int run, i64 first, int count, Entry *to, Team team) const {
    with(run, [&](const auto &in) { stage_items<Entry>(in, first, count, &to->key, team, guard); });
  }
  INLINE void write(i64 first, int count, const Entry *from) const {
    for_each_of_warp<ITEMS>(count,
                            [&](int i) { put(arguments.out, first + i, from[i].key, guard); });
  }
};
static_assert(sizeof(Inputs::Entry) == ENTRY_BYTES);

KERNEL(SPLIT_THREADS) split_tiles(ARGUMENTS) {
  if constexpr (!SEARCHES_OWN_SPLITS) {
    let_next_launch_start();
    store_splits(arguments, Inputs{arguments, guard_for(arguments)},
                 MergeTile::of(tile_to_split(arguments), arguments.length));
  }
}

KERNEL(THREADS, BLOCKS_PER_SM) merge_tiles(ARGUMENTS) {
  await_previous_launch();
  merge_tile(arguments, Inputs{arguments, guard_for(arguments)},
             MergeTile::of(blockIdx.x, arguments.length));
}
