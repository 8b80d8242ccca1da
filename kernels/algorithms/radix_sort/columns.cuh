// The keys and values of the radix sort: their types, where they lie between its phases, and how a
// block holds a tile of them.
#pragma once

#include "algorithms/radix_sort/radix_layout.h"
#include "device/key_bits.cuh"
#include "device/prefetch.cuh"
#include "device/warp.cuh"

constexpr int WARPS = THREADS / WARP, CAPACITY = THREADS * ITEMS;

// A position or a count. With 32 bits it stays under 2^30, so that a status has room for its flags.
using Position = Either<IS_LONG != 0, u64, u32>;

using Key = In::Item;
using Bits = KeyBits<Key>;
constexpr int DIGITS = KEY_BYTES<Key>;

INLINE Bits bits_of(Key key) { return key_bits<DESCENDING != 0>(key); }

// The passes go back and forth between the output and a spare copy. One tile can also be read from
// where it is staged in shared memory.
enum Location { INPUT, OUTPUT, SPARE, STAGED };

// The keys or the values, in all their locations.
template <class Input, class Output> struct Column {
  using Item = typename Output::Item;
  const Input &input;
  const Output &output;
  Item *spare;

  // Calls `use` with the iterator of a location. For buffers, it is compiled only once.
  template <class Use> INLINE void to_write(Location location, Use use) const {
    if constexpr (is_same<Output, Buffer<Item>>)
      use(Buffer<Item>{location == OUTPUT ? output.data : spare, output.length});
    else if (location == OUTPUT)
      use(output);
    else
      use(Buffer<Item>{spare, 0});
  }

  template <class Use> INLINE void to_read(Location location, Use use) const {
    if constexpr (is_same<Input, Buffer<Item>> && is_same<Input, Output>)
      use(Input{location == INPUT    ? input.data
                : location == OUTPUT ? output.data
                                     : spare,
                input.length});
    else if (location == INPUT)
      use(input);
    else
      to_write(location, use);
  }
};

INLINE Column<In, Out> key_column(const Arguments &arguments) {
  return {arguments.in, arguments.out, (Key *)arguments.spare_keys};
}

template <class A> INLINE auto value_column(const A &arguments) {
  if constexpr (HAS_VALUES) {
    using Values = Column<decltype(A::values), decltype(A::values_out)>;
    return Values{arguments.values, arguments.values_out,
                  (typename Values::Item *)arguments.spare_values};
  } else {
    return key_column(arguments);
  }
}
using Value = decltype(value_column(*(Arguments *)nullptr))::Item;

// Positions from `first` to before `end`.
struct Span {
  Position first, end;
  INLINE Position length() const { return end - first; }
};

INLINE void prefetch_span(const Arguments &arguments, Location location, Span span) {
  if (threadIdx.x != THREADS - 1 || span.first >= span.end) return;
  auto prefetch_from = [&](const auto &from) { prefetch(from, span.first, int(span.length())); };
  key_column(arguments).to_read(location, prefetch_from);
  if (HAS_VALUES) value_column(arguments).to_read(location, prefetch_from);
}

// A thread's part of a tile of up to CAPACITY items. Each warp takes a contiguous run, 32 items a
// round, which is the order in which a stable ranking needs them. A warp skips the rounds past its
// run's end in groups of four, so one kernel serves tiles of every size.
struct Rounds {
  int offset; // Of this thread's first item in the tile.
  int warp_items;

  INLINE explicit Rounds(int tile_items) {
    int run = smaller((tile_items + 4 * THREADS - 1) / (4 * THREADS) * 4, int(ITEMS)) * WARP;
    offset = warp_index() * run + lane_index();
    warp_items = uniform(smaller(tile_items - warp_index() * run, run));
  }
  INLINE bool has(int k) const { return k * WARP < warp_items - lane_index(); }
  INLINE int at(int k) const { return offset + k * WARP; }

  // How many of the items in the warp's last group of rounds are padding.
  INLINE u32 padding() const {
    return warp_items > 0 ? smaller(-warp_items & (4 * WARP - 1), ITEMS * WARP - warp_items) : 0;
  }

  // Calls `use(k)` for each round, and for the padding in the last group.
  template <class Use> INLINE void for_each(Use use) const {
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
      if (k % 4 == 0 && k * WARP >= warp_items) break;
      use(k);
    }
  }
};

// A thread's keys and values of one tile, in registers. Item k is that of round k.
struct HeldItems {
  Key keys[ITEMS] = {};
  Value values[HAS_VALUES ? ITEMS : 1] = {};

  INLINE void load(const Arguments &arguments, Location location, Position first, Rounds rounds,
                   Key *staged_keys = nullptr, Value *staged_values = nullptr) {
    auto load_column = [&](auto column, auto *items, auto *staged) {
      using Item = typename decltype(column)::Item;
      if (location == STAGED && staged) column.spare = staged;
      column.to_read(location, [&](const auto &from) {
        i64 own = i64(first) + rounds.offset;
        rounds.for_each([&](int k) {
          if (rounds.has(k))
            items[k] = convert<Item>(get(from, own + k * WARP, guard_for(arguments)));
        });
      });
    };
    load_column(key_column(arguments), keys, staged_keys);
    if (HAS_VALUES) load_column(value_column(arguments), values, staged_values);
  }
};

// Calls `use(put_item)`, where `put_item(position, key, value)` writes to a location.
template <class Use>
INLINE void with_writer(const Arguments &arguments, Location location, Use use) {
  key_column(arguments).to_write(location, [&](const auto &keys) {
    use([&](Position position, Key key, const Value &value) {
      Guard guard = guard_for(arguments);
      put(keys, position, key, guard);
      if (HAS_VALUES)
        value_column(arguments).to_write(
            location, [&](const auto &values) { put(values, position, value, guard); });
    });
  });
}
