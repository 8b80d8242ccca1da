// Writes staged items from shared memory to an output, with coalesced and aligned stores.
#pragma once

#include "device/store_tile.cuh"
#include "device/warp.cuh"

// An output, and how many items its position 0 lies past a 128-byte boundary (iterator_skew in
// kernels/expr/iterator_facts.h).
template <class Out> struct SkewedOutput {
  const Out &out;
  i64 skew;
  Guard guard;
};

// Writes one item for each thread at a time. The threads' order is rotated so that a warp's stores
// touch as few cache lines as they can.
template <int THREADS, class Out, class Items>
INLINE void write_items(SkewedOutput<Out> to, Items staged, int first, int count, i64 start) {
  int lead = u32(start + to.skew) % WARP;
  int from = int(threadIdx.x) - lead;
#pragma unroll 4
  for (int i = from < 0 ? from + THREADS : from; i < count; i += THREADS)
    put(to.out, start + i, staged[first + i], to.guard);
}

// Writes narrow items as aligned 16-byte vectors. The few items before the first vector and after
// the last are written singly.
template <int THREADS, class Out, class T>
INLINE void write_vectors(SkewedOutput<Out> to, const T *staged, int first, int count, i64 start) {
  using OneVector = ThreadTile<16 / sizeof(T), 1, 0>;
  constexpr u32 N = OneVector::VECTOR_ITEMS;
  int head = smaller<int>(count, -u32(start + to.skew) % N), vectors = (count - head) / N;
  int edge = threadIdx.x + (int(threadIdx.x) < head ? 0 : vectors * N);
  if (edge < count) put(to.out, start + edge, staged[first + edge], to.guard);
  const uint4 *chunks = (const uint4 *)staged + (first + head) / N;
  for (int v = threadIdx.x; v < vectors; v += THREADS) {
    uint4 vector = shift_bytes(chunks[v], chunks[v + 1], (first + head) % N * sizeof(T));
    store_tile(to.out, OneVector{start + head + v * i64(N), N},
               bit_cast<ThreadItems<T, OneVector>>(vector), to.guard);
  }
}

// Writes `count` staged items, from `first` on, to the output from `start` on. The whole block
// calls this. tiling_writes_vectors in kernels/runtime/tiling.h decides AS_VECTORS. Without it,
// `staged` may be any object that can be indexed.
template <class Tile, bool AS_VECTORS, class Out, class Items>
INLINE void write_staged(SkewedOutput<Out> to, Items staged, int first, int count, i64 start) {
  if constexpr (AS_VECTORS)
    write_vectors<Tile::THREADS>(to, staged, first, count, start);
  else
    write_items<Tile::THREADS>(to, staged, first, count, start);
}
