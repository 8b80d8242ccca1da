// A thread tile is the part of a tile that one thread holds. get_tile and put_tile move it through
// any iterator. Buffers use wide accesses, all in flight at once. Slices, zips and transforms pass
// the request on to their sources, which keeps the accesses wide. Other iterators go item by item.
//
// In the templates here and elsewhere, `Own` is a ThreadTile, `v` numbers a thread's vectors, and
// `k` numbers a vector's items.
#pragma once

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
  i64 first;
  int remaining; // Items from `first` to the input's end, at most SPAN.

  static INLINE ThreadTile between(i64 first, i64 end) {
    return {first, int(smaller<i64>(larger<i64>(end - first, 0), SPAN))};
  }
  INLINE i64 position(int v, int k) const { return first + (v * STRIDE + k); }
  INLINE bool has(int v, int k) const { return v * STRIDE + k < remaining; }
  INLINE bool has_vector(int v) const { return has(v, VECTOR_ITEMS - 1); }
  INLINE bool has_all() const { return remaining == SPAN; }
  INLINE int count(int v) const {
    return smaller(larger(remaining - v * STRIDE, 0), int(VECTOR_ITEMS));
  }
};

// The items at those positions.
template <class T, class Own> struct ThreadItems {
  Vector<T, Own::VECTOR_ITEMS> vectors[Own::VECTORS];
  INLINE T at(int v, int k) const { return vectors[v].at(k); }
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

// Iterators that read no memory and cannot fault, so that padding needs no bounds test.
template <class In> constexpr bool is_computed = false;
template <class T, class Number> constexpr bool is_computed<Progression<T, Number>> = true;
template <class T> constexpr bool is_computed<Constant<T>> = true;

template <class In, class Own>
INLINE ThreadItemsOf<In, Own> get_tile(const In &in, Own own, Guard guard) {
  ThreadItemsOf<In, Own> items = {};
  FOR_EACH_ITEM(v, k, Own) {
    if (is_computed<In> || own.has(v, k)) items.set(v, k, get(in, own.position(v, k), guard));
  }
  return items;
}

template <class Out, class T, class Own>
INLINE void put_tile(const Out &out, Own own, const ThreadItems<T, Own> &items, Guard guard) {
  FOR_EACH_ITEM(v, k, Own) {
    if (own.has(v, k)) put(out, own.position(v, k), items.at(v, k), guard);
  }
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

template <class T, class Own>
INLINE ThreadItems<T, Own> get_tile(const Buffer<T> &buffer, Own own, Guard) {
  using V = Vector<T, Own::VECTOR_ITEMS>;
  const T *from = buffer.data + own.first;
  ThreadItems<T, Own> items = {};
  if constexpr (is_packed<T, Own::VECTOR_ITEMS>) {
    get_packed_vectors(buffer, own, items);
  } else if (is_aligned<V>(from) && own.has_all()) {
    FOR_EACH_VECTOR(v, Own) items.vectors[v] = load_aligned<V>(from + v * Own::STRIDE);
  } else {
    FOR_EACH_VECTOR(v, Own)
    items.vectors[v] =
        load_items<Own::VECTOR_ITEMS>(from + v * Own::STRIDE, own.remaining - v * Own::STRIDE);
  }
  return items;
}

template <class T, class Own>
INLINE void put_tile(const Buffer<T> &buffer, Own own, const ThreadItems<T, Own> &items, Guard) {
  T *to = buffer.data + own.first;
  bool aligned = is_aligned<Vector<T, Own::VECTOR_ITEMS>>(to);
  FOR_EACH_VECTOR(v, Own) {
    if (aligned && own.has_vector(v))
      store_aligned(to + v * Own::STRIDE, items.vectors[v]);
    else
      store_items<Own::VECTOR_ITEMS>(to + v * Own::STRIDE, items.vectors[v],
                                     own.remaining - v * Own::STRIDE);
  }
}

template <class T, class Source, class Own>
INLINE ThreadItems<T, Own> get_tile(const Slice<T, Source> &slice, Own own, Guard guard) {
  return get_tile(slice.source, Own{lua::add(slice.first, own.first), own.remaining}, guard);
}

template <class T, class Source, class Own>
INLINE void put_tile(const Slice<T, Source> &slice, Own own, const ThreadItems<T, Own> &items,
                     Guard guard) {
  put_tile(slice.source, Own{lua::add(slice.first, own.first), own.remaining}, items, guard);
}

template <class To, class Function, class From, class Own>
INLINE ThreadItems<To, Own> map_items(const Function &function, Own own,
                                      const ThreadItems<From, Own> &from, Guard guard) {
  ThreadItems<To, Own> to = {};
  FOR_EACH_ITEM(v, k, Own) {
    if (may_call(function, own, v, k))
      to.set(v, k, convert<To>(call(function, guard, from.vectors[v].operand(k))));
  }
  return to;
}

template <class T, class Source, class Function, class Own>
INLINE ThreadItems<T, Own> get_tile(const Transform<T, Source, Function> &transform, Own own,
                                    Guard guard) {
  return map_items<T>(transform.function, own, get_tile(transform.source, own, guard), guard);
}

template <class T, class Destination, class Function, class Own>
INLINE void put_tile(const TransformOutput<T, Destination, Function> &out, Own own,
                     const ThreadItems<T, Own> &items, Guard guard) {
  using Stored = typename Destination::Item;
  put_tile(out.destination, own, map_items<Stored>(out.function, own, items, guard), guard);
}

// Issues the loads of all of a zip's parts before it uses any. The items are built in a plain
// array, because a packed vector cannot be written one field at a time.
template <int FIELD, class T, class P, class Own>
INLINE void get_zipped(const P &parts, Own own, T (&items)[Own::VECTORS][Own::VECTOR_ITEMS],
                       Guard guard) {
  auto vectors = get_tile(parts.first, own, guard);
  constexpr int COUNT = field_count<typename decltype(parts.first)::Item>();
  if constexpr (FIELD + COUNT < T::FIELDS) get_zipped<FIELD + COUNT>(parts.rest, own, items, guard);
  FOR_EACH_ITEM(v, k, Own) {
    auto part = vectors.at(v, k);
    convert_fields<FIELD, 0, COUNT>(items[v][k], part);
  }
}

template <class T, class... Sources, class Own>
INLINE ThreadItems<T, Own> get_tile(const Zip<T, Sources...> &zip, Own own, Guard guard) {
  T zipped[Own::VECTORS][Own::VECTOR_ITEMS] = {};
  get_zipped<0>(zip.parts, own, zipped, guard);
  ThreadItems<T, Own> items = {};
  FOR_EACH_ITEM(v, k, Own) items.set(v, k, zipped[v][k]);
  return items;
}

template <int FIELD, class T, class P, class Own>
INLINE void put_zipped(const P &parts, Own own, const ThreadItems<T, Own> &items, Guard guard) {
  using Part = typename decltype(parts.first)::Item;
  constexpr int COUNT = field_count<Part>();
  ThreadItems<Part, Own> vectors = {};
  FOR_EACH_ITEM(v, k, Own) {
    T item = items.at(v, k);
    Part part{};
    convert_fields<0, FIELD, COUNT>(part, item);
    vectors.set(v, k, part);
  }
  put_tile(parts.first, own, vectors, guard);
  if constexpr (FIELD + COUNT < T::FIELDS) put_zipped<FIELD + COUNT>(parts.rest, own, items, guard);
}

template <class T, class... Sources, class Own>
INLINE void put_tile(const Zip<T, Sources...> &zip, Own own, const ThreadItems<T, Own> &items,
                     Guard guard) {
  put_zipped<0>(zip.parts, own, items, guard);
}

// put_tile, after converting the items to the output's type.
template <class Out, class T, class Own>
INLINE void store_tile(const Out &out, Own own, const ThreadItems<T, Own> &items, Guard guard) {
  put_tile(out, own, convert_items<typename Out::Item>(items), guard);
}
