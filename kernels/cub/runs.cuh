// cub::DeviceReduce::ReduceByKey, for any keys and comparator. The program has the operands
// `firsts` and `count`.
//
// CUB writes the last key of a run, where gpush writes the first. For numbers compared with ==, the
// two differ at most in the sign of a zero, so such keys get CUB's plain call. For other keys CUB
// reduces their positions, and the position after a run's last has the next run's first key.
#pragma once

#include "cub/adapters.cuh"
#include "prelude/operators.cuh"

#include <cub/device/device_reduce.cuh>

template <class Key, class Equal>
constexpr bool compares_numbers = is_number<Key> &&is_same<Equal, SameItems>;

// A position, and in the lowest bit whether its key starts a run. ReduceByKey compares neighbours
// as `earlier == later`, so only the later one matters.
struct KeyPosition {
  Either<LENGTH_FITS_INT, u32, u64> bits;
  INLINE bool operator==(KeyPosition later) const { return later.bits % 2 == 0; }
};

template <class Keys, class Equal> struct KeyPositions {
  using Item = KeyPosition;
  Keys keys;
  Equal equal;
  INLINE KeyPosition get(i64 i, Guard &guard) const {
    bool is_head = i > 0 && !holds(equal, guard, keys.get(i - 1, guard), keys.get(i, guard));
    return {decltype(KeyPosition::bits)(2 * i + is_head)};
  }
};

template <class Keys> struct FirstKeys {
  using Item = KeyPosition;
  Keys keys;
  Limited<Firsts> firsts;
  i64 length;
  INLINE void put(i64 run, KeyPosition last, Guard &guard) const {
    if (run == 0) ::put(firsts, 0, keys.get(0, guard), guard);
    if (i64 next = last.bits / 2 + 1; next < length)
      ::put(firsts, run + 1, keys.get(next, guard), guard);
  }
};

template <class Keys, class Equal, class Values, class Totals, class Operator>
static void reduce_runs(const Arguments &arguments, const Context &context, const Keys &keys,
                        const Equal &equal, Values values, Totals totals, Operator join) {
  Guard guard = context.guard;
  auto reduce = [&](auto cub_keys, auto firsts) {
    context.call_cub([&](void *storage, size_t &bytes) {
      return cub::DeviceReduce::ReduceByKey(storage, bytes, cub_keys, firsts, values, totals,
                                            arguments.count, join, NumItems(arguments.length),
                                            context.stream);
    });
  };
  if constexpr (compares_numbers<typename Keys::Item, Equal>)
    reduce(reader(keys, guard),
           limited_writer<typename Keys::Item>(arguments.firsts, arguments.capacity, guard));
  else
    reduce(reader(KeyPositions<Keys, Equal>{keys, equal}, guard),
           writer<KeyPosition>(
               FirstKeys<Keys>{keys, {arguments.firsts, arguments.capacity}, arguments.length},
               guard));
}
