// Prefetches into L2 the items that a later block will load. A block has no loads in flight while
// it starts, looks back or stores, so without this the memory would idle for part of its life.
#pragma once

#include "device/machine.cuh"
#include "device/prefetch_layout.h"
#include "prelude/iterators.cuh"

// The `count` items from `first` on must exist. Only contiguous memory is prefetched, or that under
// a short stride.
template <class In> INLINE void prefetch(const In &, i64, int) {}

template <class T> INLINE void prefetch(const Buffer<T> &buffer, i64 first, int count) {
  u64 low = (u64(buffer.data + first) + 15) & -16, high = u64(buffer.data + first + count) & -16;
  if (low < high) prefetch_bytes((const u8 *)low, u32(high - low));
}

template <class T> INLINE void prefetch(const Strided<T, Buffer<T>> &in, i64 first, int count) {
  if (count == 0 || in.step < -MAX_PREFETCHED_STEP || in.step > MAX_PREFETCHED_STEP) return;
  i64 a = in.place(first), b = in.place(first + count - 1);
  prefetch(in.source, smaller(a, b), int(larger(a, b) - smaller(a, b)) + 1);
}

template <class T, class Source>
INLINE void prefetch(const Slice<T, Source> &slice, i64 first, int count) {
  prefetch(slice.source, lua::add(slice.first, first), count);
}

template <class T, class Source, class Function>
INLINE void prefetch(const Transform<T, Source, Function> &transform, i64 first, int count) {
  prefetch(transform.source, first, count);
}

template <class T, class First, class... Rest>
INLINE void prefetch(const Parts<T, First, Rest...> &parts, i64 first, int count) {
  prefetch(parts.first, first, count);
  if constexpr (sizeof...(Rest) > 0) prefetch(parts.rest, first, count);
}

template <class T, class... Sources>
INLINE void prefetch(const Zip<T, Sources...> &zip, i64 first, int count) {
  prefetch(zip.parts, first, count);
}

// Prefetches the tile of the block that is `distance` blocks after this one, if that tile is whole.
template <class Tile, class In> INLINE void prefetch_tile(const In &in, i64 distance, i64 length) {
  i64 first = (blockIdx.x + distance) * Tile::ITEMS;
  if (threadIdx.x == 0 && first + Tile::ITEMS <= length) prefetch(in, first, Tile::ITEMS);
}
