// A stable merge sort. sort_tiles sorts a tile in each block's shared memory, which gives the first
// runs. Each later pass merges groups of WAYS neighbouring runs (merge/merge_tile.cuh).
//
// It is fast because a large input takes few passes: its first runs are long, and a pass merges
// four. A small input's pass is a single launch, which starts while the one before it is still
// running.
//
// Passes go back and forth between scratch and the output. A pass's `from` and `to` pointers are
// scratch, or null for the output.
#include "algorithms/merge/merge_tile.cuh"
#include "algorithms/order/order.cuh"
#include "device/prefetch.cuh"

struct KeyAndValue {
  Key key;
  Value value;
};
using Entry = Aligned<Either<HAS_VALUES, KeyAndValue, KeyAlone<Key>>>;
static_assert(sizeof(Entry) == ENTRY_BYTES);

// Calls `use` with the scratch as a buffer, or else with `out`, if MAY_BE_OUT.
template <bool MAY_BE_OUT = true, class T, class Out, class Use>
INLINE auto with_place(T *scratch, const Out &out, Use use) {
  if constexpr (!MAY_BE_OUT)
    return use(Buffer<T>{scratch});
  else if constexpr (is_same<Out, Buffer<T>>)
    return use(Buffer<T>{scratch ? scratch : out.data});
  else
    return scratch ? use(Buffer<T>{scratch}) : use(out);
}

// The runs that start at position `start`. A is Arguments, as a parameter so that its optional
// members can be named.
template <class A> struct Group {
  using Entry = ::Entry;
  const A &arguments;
  Guard guard;
  i64 start;

  template <class Use> INLINE auto with_keys(Use use) const {
    return with_place<OUT_HOLDS_KEYS>(arguments.keys_from, arguments.out, use);
  }
  INLINE i64 position(int run, i64 i) const { return start + run * arguments.run_length + i; }
  INLINE i64 length(int run) const {
    return larger<i64>(smaller(arguments.length - position(run, 0), arguments.run_length), 0);
  }
  INLINE Key key(int run, i64 i) const {
    return with_keys([&](const auto &keys) { return get(keys, position(run, i), guard); });
  }
  INLINE bool less(Key a, Key b) const {
    return holds(order_of<DESCENDING>(arguments), guard, a, b);
  }
  INLINE int skew(int run, i64 first) const {
    return with_keys([&](const auto &keys) { return skew_of(keys, position(run, first)); });
  }

  template <class E> INLINE void stage(int run, i64 first, int count, E *to, Team team) const {
    auto into = [&](auto *member) {
      return [&, member](const auto &in) {
        stage_items<Entry>(in, position(run, first), count, member, team, guard);
      };
    };
    with_keys(into(&to->key));
    if constexpr (HAS_VALUES)
      with_place<OUT_HOLDS_VALUES>(arguments.values_from, arguments.values_out, into(&to->value));
  }

  template <int N = ITEMS, class E> INLINE void write(i64 first, int count, const E *from) const {
    with_place(arguments.keys_to, arguments.out, [&](const auto &out) {
      for_each_of_warp<N>(count, [&](int i) { put(out, start + first + i, from[i].key, guard); });
    });
    if constexpr (HAS_VALUES)
      with_place(arguments.values_to, arguments.values_out, [&](const auto &out) {
        for_each_of_warp<N>(count,
                            [&](int i) { put(out, start + first + i, from[i].value, guard); });
      });
  }
};

// An odd-even transposition sort of a thread's first `count` entries. It only exchanges neighbours,
// so it is stable.
template <class Less> INLINE void sort_entries(Entry (&entries)[SORT_ITEMS], int count, Less less) {
#pragma unroll 1
  for (int round = 0; round < SORT_ITEMS; round += 2) {
#pragma unroll
    for (int pair = 0; pair < SORT_ITEMS - 1; pair++) {
      int k = 2 * pair % (SORT_ITEMS - 1) + (2 * pair >= SORT_ITEMS - 1);
      Entry x = entries[k], y = entries[k + 1];
      bool exchanges = k + 1 < count && less(y.key, x.key);
      entries[k] = exchanges ? y : x, entries[k + 1] = exchanges ? x : y;
    }
  }
}

template <class A, class E>
INLINE void stage_input(const A &arguments, i64 first, int count, E *to, Guard guard) {
  Team block = {int(blockDim.x), int(threadIdx.x)};
  stage_items<Entry>(arguments.in, first, count, &to->key, block, guard);
  if constexpr (HAS_VALUES)
    stage_items<Entry>(arguments.values, first, count, &to->value, block, guard);
  i64 later = first + arguments.prefetch_distance * arguments.run_length;
  if (threadIdx.x == 0 && later + count <= arguments.length) prefetch(arguments.in, later, count);
  await_copies();
  __syncthreads();
}

// The block has a thread for every SORT_ITEMS of `run_length`.
KERNEL(MAX_SORT_THREADS) sort_tiles(ARGUMENTS) {
  let_next_launch_start();
  Group<Arguments> tile = {arguments, guard_for(arguments), blockIdx.x * arguments.run_length};
  auto less = [&](Key a, Key b) { return tile.less(a, b); };
  int count = int(tile.length(0)), first = threadIdx.x * SORT_ITEMS;
  Entry *staged = staged_entries<Entry>(), entries[SORT_ITEMS];
  int skew = skew_of(arguments.in, tile.start) & MAX_SKEW<Entry>;
  stage_input(arguments, tile.start, count, staged + skew, tile.guard);
#pragma unroll
  for (int k = 0; k < SORT_ITEMS; k++) entries[k] = staged[skew + first + k];
  sort_entries(entries, count - first, less);
  __syncthreads();
  restage(staged, entries);

  for (int threads = 2; threads / 2 * SORT_ITEMS < count; threads *= 2) {
    auto wait_for_others = [&] { threads <= WARP ? __syncwarp() : __syncthreads(); };
    int start = smaller<int>((threadIdx.x & -threads) * SORT_ITEMS, count);
    int middle = smaller(start + threads / 2 * SORT_ITEMS, count);
    int end = smaller(start + threads * SORT_ITEMS, count);
    wait_for_others();
    merge_entries(staged, {start, middle - start}, {middle, end - middle},
                  smaller(first, end) - start, entries, less);
    wait_for_others();
    restage(staged, entries);
  }
  __syncwarp();
  int own = warp_index() * WARP * SORT_ITEMS;
  tile.write<SORT_ITEMS>(own, count - own, staged + own);
}

// Calls `use(group, tile)` for the tile of this number in a pass.
template <class Use> INLINE void with_tile(const Arguments &arguments, u32 number, Use use) {
  await_previous_launch();
  let_next_launch_start();
  u32 tiles = u32(arguments.tiles_per_group);
  i64 size = WAYS * arguments.run_length, start = number / tiles * size;
  use(Group<Arguments>{arguments, guard_for(arguments), start},
      MergeTile::of(number % tiles, smaller(size, arguments.length - start)));
}

KERNEL(SPLIT_THREADS) split_tiles(ARGUMENTS) {
  if constexpr (!SEARCHES_OWN_SPLITS)
    with_tile(arguments, tile_to_split(arguments),
              [&](const auto &group, MergeTile tile) { store_splits(arguments, group, tile); });
}

KERNEL(THREADS, BLOCKS_PER_SM) merge_tiles(ARGUMENTS) {
  with_tile(arguments, blockIdx.x,
            [&](const auto &group, MergeTile tile) { merge_tile(arguments, group, tile); });
}
