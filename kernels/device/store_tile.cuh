// Writes a thread tile through any iterator. Buffers get wide stores. Slices, zips and transforms
// pass the tile on to their destinations, which keeps the stores wide. Other iterators go item by
// item.
#pragma once

#include "device/thread_tile.cuh"

template <class Out, class T, class Own>
INLINE void put_singly(const Out &out, Own own, const ThreadItems<T, Own> &items, Guard guard) {
  FOR_EACH_ITEM(v, k, Own) {
    if (own.has(v, k)) put(out, own.position(v, k), items.at(v, k), guard);
  }
}

template <class Out, class T, class Own>
INLINE void put_tile(const Out &out, Own own, const ThreadItems<T, Own> &items, Guard guard) {
  put_singly(out, own, items, guard);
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
INLINE void put_tile(const Slice<T, Source> &slice, Own own, const ThreadItems<T, Own> &items,
                     Guard guard) {
  put_tile(slice.source, own.moved_to(lua::add(slice.first, own.first)), items, guard);
}

// A whole thread tile of a reversed buffer is a thread tile of the buffer, mirrored.
template <class T, class Own>
INLINE void put_tile(const Strided<T, Buffer<T>> &out, Own own, const ThreadItems<T, Own> &items,
                     Guard guard) {
  if (out.step != -1 || !own.has_all()) return put_singly(out, own, items, guard);
  put_tile(out.source, own.moved_to(out.place(own.first + Own::SPAN - 1)), mirrored(items), guard);
}

template <class T, class Destination, class Function, class Own>
INLINE void put_tile(const TransformOutput<T, Destination, Function> &out, Own own,
                     const ThreadItems<T, Own> &items, Guard guard) {
  using Stored = typename Destination::Item;
  ThreadItems<Stored, Own> results = {};
  FOR_EACH_ITEM(v, k, Own) {
    if (may_call(out.function, own, v, k))
      results.set(v, k, convert<Stored>(call(out.function, guard, items.operand(v, k))));
  }
  put_tile(out.destination, own, results, guard);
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
