// A thread tile is the part of a tile that one thread holds. This file has its layout, and its wide
// loads from a buffer. load_tile.cuh and store_tile.cuh move it through any iterator.
//
// In the templates here and elsewhere, `Own` is a ThreadTile, `v` numbers a thread's vectors, and
// `k` numbers a vector's items.
#pragma once

#include "device/count_between.cuh"
#include "device/vector.cuh"
#include "prelude/iterators.cuh"

#define FOR_EACH_VECTOR(v, Own) _Pragma("unroll") for (int v = 0; v < Own::VECTORS; v++)
#define FOR_EACH_ITEM(v, k, Own)                                                                   \
  FOR_EACH_VECTOR(v, Own) _Pragma("unroll") for (int k = 0; k < Own::VECTOR_ITEMS; k++)

// The positions of a thread's items: VECTORS vectors of VECTOR_ITEMS items, which start STRIDE
// items apart. Positions past the input's end are padding.
template <int VECTOR_ITEMS_, int VECTORS_, int STRIDE_> struct ThreadTile {
  static constexpr int VECTOR_ITEMS = VECTOR_ITEMS_, VECTORS = VECTORS_, STRIDE = STRIDE_;
  static constexpr int SPAN = (VECTORS - 1) * STRIDE + VECTOR_ITEMS;
  static_assert(VECTORS <= 32, "a VectorMask has a bit for each vector");
  i64 first;
  int remaining; // Items from `first` to the input's end, at most SPAN.

  static INLINE ThreadTile between(i64 first, i64 end) {
    return {first, int(smaller<i64>(larger<i64>(end - first, 0), SPAN))};
  }
  INLINE i64 position(int v, int k) const { return first + (v * STRIDE + k); }
  INLINE bool has(int v, int k) const { return v * STRIDE + k < remaining; }
  INLINE bool has_vector(int v) const { return has(v, VECTOR_ITEMS - 1); }
  INLINE bool has_all() const { return remaining == SPAN; }
  INLINE ThreadTile moved_to(i64 position) const { return {position, remaining}; }
  INLINE ThreadTile<VECTOR_ITEMS, 1, 0> only(int v) const { return {position(v, 0), count(v)}; }
  INLINE int count(int v) const { return clamp_count(remaining - v * STRIDE, VECTOR_ITEMS); }
};

// Bit v stands for vector v of a thread tile.
using VectorMask = u32;
constexpr VectorMask ALL_VECTORS = ~0u;

// The items at a thread tile's positions.
template <class T, class Own> struct ThreadItems {
  Vector<T, Own::VECTOR_ITEMS> vectors[Own::VECTORS];
  INLINE T at(int v, int k) const { return vectors[v].at(k); }
  INLINE auto operand(int v, int k) const { return vectors[v].operand(k); }
  INLINE void set(int v, int k, T item) { vectors[v].set(k, item); }
};

template <class In, class Own> using ThreadItemsOf = ThreadItems<typename In::Item, Own>;

// If the function cannot fault, it is called on padding too: that is cheaper than a bounds test.
template <class Function, class Own> INLINE bool may_call(const Function &, Own own, int v, int k) {
  return !Function::CAN_FAULT || own.has(v, k);
}

template <class To, class From, class Own>
INLINE ThreadItems<To, Own> convert_items(const ThreadItems<From, Own> &from) {
  if constexpr (is_same<To, From>) {
    return from;
  } else {
    ThreadItems<To, Own> to = {};
    FOR_EACH_ITEM(v, k, Own) to.set(v, k, convert<To>(from.at(v, k)));
    return to;
  }
}

// The same items from last to first.
template <class T, class Own> INLINE ThreadItems<T, Own> mirrored(const ThreadItems<T, Own> &from) {
  ThreadItems<T, Own> to = {};
  FOR_EACH_ITEM(v, k, Own) to.set(v, k, from.at(Own::VECTORS - 1 - v, Own::VECTOR_ITEMS - 1 - k));
  return to;
}

// Loads packed vectors from a misaligned address. A vector of n words is shifted out of the n + 1
// aligned words that cover it.
template <class T, class Own, class Inner>
INLINE void get_shifted_vectors(const T *from, ThreadItems<T, Own> &items, Inner is_inner) {
  constexpr int WORDS = Vector<T, Own::VECTOR_ITEMS>::WORDS;
  u32 offset = u64(from) % 4, words[Own::VECTORS][WORDS + 1] = {};
  FOR_EACH_VECTOR(v, Own) {
    const u32 *around = (const u32 *)((const u8 *)(from + v * Own::STRIDE) - offset);
#pragma unroll
    for (int w = 0; w <= WORDS; w++)
      if (is_inner(v)) words[v][w] = around[w];
  }
  FOR_EACH_VECTOR(v, Own) {
#pragma unroll
    for (int w = 0; w < WORDS; w++)
      items.vectors[v].words[w] = __funnelshift_r(words[v][w], words[v][w + 1], offset * 8);
  }
}

// Loads packed vectors at any alignment. A vector is "inner" if wide loads of it stay within the
// buffer. No byte outside may be read, since memory that a host has lent has no padding.
template <class T, class Own>
INLINE void get_packed_vectors(const Buffer<T> &buffer, Own own, ThreadItems<T, Own> &items) {
  using V = Vector<T, Own::VECTOR_ITEMS>;
  const T *from = buffer.data + own.first;
  bool aligned = is_aligned<V>(from);
  int margin = aligned ? 0 : V::PER_WORD;
  int usable = int(smaller<i64>(own.remaining, larger<i64>(buffer.length - margin - own.first, 0)));
  auto is_inner = [&](int v) {
    return v * Own::STRIDE + Own::VECTOR_ITEMS <= usable && (v > 0 || own.first >= margin);
  };
  if (aligned) {
    FOR_EACH_VECTOR(v, Own)
    if (is_inner(v)) items.vectors[v] = load_aligned<V>(from + v * Own::STRIDE);
  } else {
    get_shifted_vectors(from, items, is_inner);
  }
  if (is_inner(0) && is_inner(Own::VECTORS - 1)) return;
  FOR_EACH_VECTOR(v, Own) {
    if (!is_inner(v) && own.has(v, 0))
      items.vectors[v] = load_partial<Own::VECTOR_ITEMS>(from + v * Own::STRIDE, own.count(v));
  }
}

// Vectors that are not `wanted` may be left as zeros. Alignment is tested once for all vectors:
// with a test for each, one load would wait for another.
template <class T, class Own>
INLINE ThreadItems<T, Own> get_vectors(const Buffer<T> &buffer, Own own,
                                       VectorMask wanted = ALL_VECTORS) {
  using V = Vector<T, Own::VECTOR_ITEMS>;
  const T *from = buffer.data + own.first;
  ThreadItems<T, Own> items = {};
  if constexpr (is_packed<T, Own::VECTOR_ITEMS>) {
    get_packed_vectors(buffer, own, items);
  } else if (is_aligned<V>(from) && own.has_all()) {
    FOR_EACH_VECTOR(v, Own) {
      if (wanted >> v & 1) items.vectors[v] = load_aligned<V>(from + v * Own::STRIDE);
    }
  } else {
    FOR_EACH_VECTOR(v, Own) {
      int count = wanted >> v & 1 ? own.remaining - v * Own::STRIDE : 0;
      items.vectors[v] = load_items<Own::VECTOR_ITEMS>(from + v * Own::STRIDE, count);
    }
  }
  return items;
}
