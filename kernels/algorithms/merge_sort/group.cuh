// What the sorts that merge share: their entries, and a group of runs to merge.
//
// Passes go back and forth between scratch and the output. A pass's `from` and `to` pointers are
// scratch, or null for the output.
#pragma once

#include "algorithms/merge/merge_tile.cuh"
#include "algorithms/order/order.cuh"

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

// Neighbouring runs, as the `Runs` of merge_tile.cuh. A is always Arguments. It is a parameter so
// that the code can name members that only some programs have. `Layout` has:
//   position(run, i), length(run)   Where a run's items are, and how many it has.
//   places()                        Has keys_from, keys_to, values_from and values_to.
template <class Layout, class A = Arguments> struct Group {
  using Entry = ::Entry;
  const A &arguments;
  Guard guard;
  Layout layout;

  template <class Use> INLINE auto with_keys(Use use) const {
    return with_place<OUT_HOLDS_KEYS>(layout.places().keys_from, arguments.out, use);
  }
  INLINE i64 position(int run, i64 i) const { return layout.position(run, i); }
  INLINE i64 length(int run) const { return layout.length(run); }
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
      with_place<OUT_HOLDS_VALUES>(layout.places().values_from, arguments.values_out,
                                   into(&to->value));
  }

  template <int N = ITEMS, class E> INLINE void write(i64 first, int count, const E *from) const {
    with_place(layout.places().keys_to, arguments.out, [&](const auto &out) {
      for_each_of_warp<N>(count,
                          [&](int i) { put(out, position(0, first) + i, from[i].key, guard); });
    });
    if constexpr (HAS_VALUES)
      with_place(layout.places().values_to, arguments.values_out, [&](const auto &out) {
        for_each_of_warp<N>(count,
                            [&](int i) { put(out, position(0, first) + i, from[i].value, guard); });
      });
  }
};

// An odd-even transposition sort of a thread's entries. It only exchanges neighbours, so it is
// stable. Entry k may pass the one before it if `may_pass(k)`. That parts the entries into pieces,
// of which none may be longer than `longest`.
template <class MayPass, class Less>
INLINE void sort_entries(Entry (&entries)[SORT_ITEMS], int longest, MayPass may_pass, Less less) {
#pragma unroll 1
  for (int round = 0; round < longest; round += 2) {
#pragma unroll
    for (int pair = 0; pair < SORT_ITEMS - 1; pair++) {
      int k = 2 * pair % (SORT_ITEMS - 1) + (2 * pair >= SORT_ITEMS - 1);
      Entry x = entries[k], y = entries[k + 1];
      bool exchanges = may_pass(k + 1) && less(y.key, x.key);
      entries[k] = exchanges ? y : x, entries[k + 1] = exchanges ? x : y;
    }
  }
}

// Merges the threads' sorted entries in groups of threads that double, until one holds `longest`
// entries. `end` is where the entries of this thread's last group end. The whole block calls this.
template <class Less> INLINE void merge_rounds(Entry *staged, int end, int longest, Less less) {
  for (int threads = 2; threads / 2 * SORT_ITEMS < longest; threads *= 2) {
    auto wait_for_others = [&] { threads <= WARP ? __syncwarp() : __syncthreads(); };
    int start = smaller<int>((threadIdx.x & -threads) * SORT_ITEMS, end);
    int middle = smaller(start + threads / 2 * SORT_ITEMS, end);
    int stop = smaller(start + threads * SORT_ITEMS, end);
    Entry entries[SORT_ITEMS];
    wait_for_others();
    merge_entries(staged, {start, middle - start}, {middle, stop - middle},
                  smaller<int>(threadIdx.x * SORT_ITEMS, stop) - start, entries, less);
    wait_for_others();
    restage(staged, entries);
  }
}

// Stages `count` keys and values of the input. The whole block calls this. `to` must have the
// input's skew, and await_copies must follow.
template <class A, class E>
INLINE void stage_input(const A &arguments, i64 first, int count, E *to) {
  Team block = {int(blockDim.x), int(threadIdx.x)};
  Guard guard = guard_for(arguments);
  stage_items<Entry>(arguments.in, first, count, &to->key, block, guard);
  if constexpr (HAS_VALUES)
    stage_items<Entry>(arguments.values, first, count, &to->value, block, guard);
}
