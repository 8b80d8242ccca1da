// Loads the items of a function's sequential reads, such as `f[i + 1]` over a counting iterator,
// before the function runs. They then get the wide loads that an input gets, and no bounds test for
// each item. kernels/expr/function.h says which reads are sequential.
//
// That needs a counter that rises by one, and vectors that lie inside the buffer. Any other
// vector may not use the function's quick form, and the other form makes its own reads.
#pragma once

#include "device/thread_tile.cuh"

template <class Own, class T, class Chosen>
INLINE ThreadItems<T, Own> get_chosen_vectors(const T *from, Chosen is_chosen) {
  constexpr int N = Own::VECTOR_ITEMS;
  ThreadItems<T, Own> items = {};
  if (is_aligned<Vector<T, N>>(from)) {
    FOR_EACH_VECTOR(v, Own) {
      if (is_chosen(v)) items.vectors[v] = load_aligned<Vector<T, N>>(from + v * Own::STRIDE);
    }
  } else if constexpr (is_packed<T, N>) {
    get_shifted_vectors(from, items, is_chosen);
  } else {
    FOR_EACH_VECTOR(v, Own)
    items.vectors[v] = load_items<N>(from + v * Own::STRIDE, is_chosen(v) * N);
  }
  return items;
}

// The items of one read. A read that is a few items from another, its base, shares that one's
// vectors. It loads only the items just before or after each of them:
//
//   f[i]         | 0 1 2 3 |        f[i - 1]   -1 | 0 1 2 . |
template <class Function, class Own, int NUMBER> struct PreloadedRead {
  using Read = decltype(Function{}.sequential_read(Index<NUMBER>{}));
  using T = typename Read::Item;
  static constexpr int N = Own::VECTOR_ITEMS, SHIFT = Read::SHIFT;
  static constexpr int EXTRA = SHIFT < 0 ? -SHIFT : SHIFT;

  Either<SHIFT == 0, ThreadItems<T, Own>, Operand<T>[Own::VECTORS][EXTRA + (SHIFT == 0)]> items;

  // The position for item (v, k), where `argument(v, k)` is what the function is called on.
  template <class Arguments>
  static INLINE u64 position(const Function &function, Arguments argument, int v, int k) {
    auto item = argument(v, k);
    u64 counter = typename Read::Argument(field<Read::FIELD>(item));
    return counter + function.sequential_read(Index<NUMBER>{}).offset;
  }

  // The vectors that can be loaded. The counter has a constant step, so its first two values and
  // its last show whether that is one. A misaligned load of packed items reads a word to either
  // side.
  template <class Arguments>
  static INLINE VectorMask loadable(const Function &function, Arguments argument) {
    constexpr int V = N == 1 && Own::VECTORS > 1, K = N > 1;
    u64 first = position(function, argument, 0, 0);
    if (position(function, argument, V, K) - first != V * Own::STRIDE + K ||
        position(function, argument, Own::VECTORS - 1, N - 1) - first != Own::SPAN - 1)
      return 0;
    Buffer<T> buffer = function.sequential_read(Index<NUMBER>{}).buffer;
    bool is_shifted = SHIFT == 0 && is_packed<T, N> &&
                      (u64(buffer.data) + first * sizeof(T)) % chunk_size<Vector<T, N>> != 0;
    int margin = is_shifted ? 4 : 0;
    auto fits = [&](int offset, int count) {
      return first + offset - margin < u64(larger<i64>(buffer.length - count - 2 * margin + 1, 0));
    };
    if (fits(0, Own::SPAN)) return ALL_VECTORS;
    VectorMask mask = 0;
#pragma unroll 1
    for (int v = 0; v < Own::VECTORS; v++) mask |= VectorMask(fits(v * Own::STRIDE, N)) << v;
    return mask;
  }

  template <class Arguments>
  INLINE void load(const Function &function, Arguments argument, VectorMask mask) {
    const T *data = function.sequential_read(Index<NUMBER>{}).buffer.data;
    const T *from = data + (mask ? i64(position(function, argument, 0, 0)) : 0);
    auto is_chosen = [&](int v) { return (mask >> v & 1) != 0; };
    if constexpr (SHIFT == 0) {
      items = get_chosen_vectors<Own>(from, is_chosen);
    } else {
      FOR_EACH_VECTOR(v, Own) {
#pragma unroll
        for (int j = 0; j < EXTRA && j < N; j++)
          items[v][j] = is_chosen(v) ? from[v * Own::STRIDE + (SHIFT < 0 ? j : N - 1 - j)] : T{};
      }
    }
  }

  template <class All> INLINE Operand<T> at(const All &all, int v, int k) const {
    if constexpr (SHIFT == 0) {
      return items.operand(v, k);
    } else {
      const PreloadedRead<Function, Own, Read::BASE> &base = all;
      if (k + SHIFT >= 0 && k + SHIFT < N) return base.at(all, v, k + SHIFT);
      return items[v][SHIFT < 0 ? k : N - 1 - k];
    }
  }
};

template <class Function, class Own, class = typename Function::Preloads> struct Preloaded;

template <class Function, class Own> struct Preloaded<Function, Own, IndexList<>> {
  static constexpr VectorMask ready = ALL_VECTORS;
  template <class Arguments> INLINE void load(const Function &, Own, Arguments) {}
  INLINE ReadNow reads(int, int) const { return {}; }
};

template <class Function, class Own, int... NUMBERS>
struct Preloaded<Function, Own, IndexList<NUMBERS...>> : PreloadedRead<Function, Own, NUMBERS>... {
  template <int NUMBER> using One = PreloadedRead<Function, Own, NUMBER>;
  VectorMask ready; // The vectors that have been loaded, or are only padding.

  template <class Arguments>
  INLINE void load(const Function &function, Own own, Arguments argument) {
    ready = (One<NUMBERS>::loadable(function, argument) & ...);
    (One<NUMBERS>::load(function, argument, ready), ...);
    if (!own.has_all()) FOR_EACH_VECTOR(v, Own) ready |= VectorMask(!own.has(v, 0)) << v;
  }

  template <int NUMBER> struct Unpacked { Operand<typename One<NUMBER>::T> item; };

  // What the function gets after item (v, k), to make its sequential reads with. The items are
  // unpacked first: unpacking one within the function would keep its `and` and `or` as branches.
  struct Reads : Unpacked<NUMBERS>... {
    template <int NUMBER, class In, class Position>
    INLINE Operand<typename In::Item> operator()(Index<NUMBER>, const In &input, Position i,
                                                 Guard &guard) const {
      if constexpr (((NUMBER == NUMBERS) || ...))
        if (guard.is_quick) return static_cast<const Unpacked<NUMBER> &>(*this).item;
      return input.get(i, guard);
    }
  };
  INLINE Reads reads(int v, int k) const {
    return {{static_cast<const One<NUMBERS> &>(*this).at(*this, v, k)}...};
  }
};
