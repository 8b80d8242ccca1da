// A vector is a few neighbouring items in one thread's registers. Moving whole vectors makes loads
// and stores 16 bytes wide, whatever the size of an item.
#pragma once

#include "device/machine.cuh"

// Items of one or two bytes are packed, several to a register. With a register each, a tile of
// bytes could only be a quarter as large.
template <class T, int N> constexpr bool is_packed = sizeof(T) <= 2 && N * sizeof(T) >= 4;

template <class T, int N, bool PACKED = is_packed<T, N>> struct Vector {
  T items[N];
  INLINE T at(int k) const { return items[k]; }
  INLINE T operand(int k) const { return items[k]; }
  INLINE u32 bits(int k) const { return bit_cast<u8>(items[k]); }
  INLINE void set(int k, T item) { items[k] = item; }
  INLINE void stay_packed() {}
};

template <class T, int N> struct Vector<T, N, true> {
  using Bits = Either<sizeof(T) == 1, u8, u16>;
  static constexpr int PER_WORD = 4 / sizeof(T), WORDS = N / PER_WORD;
  u32 words[WORDS];

  static INLINE int shift(int k) { return k % PER_WORD * 8 * sizeof(T); }
  INLINE T at(int k) const { return bit_cast<T>(Bits(words[k / PER_WORD] >> shift(k))); }

  INLINE u32 bits(int k) const { return extract_integer<Bits>(words[k / PER_WORD], k % PER_WORD); }

  // Item k as an argument of a device function, which takes a narrow integer as an i32. The
  // compiler would spend three instructions on widening at(k).
  INLINE auto operand(int k) const {
    if constexpr (is_integer<T>)
      return extract_integer<T>(words[k / PER_WORD], k % PER_WORD);
    else
      return at(k);
  }

  // The vector must have started as zeros, and each item can be set only once.
  INLINE void set(int k, T item) { words[k / PER_WORD] |= u32(bit_cast<Bits>(item)) << shift(k); }

  // Call this between two passes over the items, or the compiler keeps them unpacked in between.
  INLINE void stay_packed() {
#pragma unroll
    for (int w = 0; w < WORDS; w++) hide_from_optimizer(words[w]);
  }
};

// The size of the widest access that divides a vector evenly. Wide accesses need this alignment.
template <class V> constexpr int chunk_size = sizeof(V) % 16 ? int(sizeof(V) & -sizeof(V)) : 16;

template <int SIZE>
using Chunk = Either<SIZE == 16, uint4,
                     Either<SIZE == 8, u64, Either<SIZE == 4, u32, Either<SIZE == 2, u16, u8>>>>;

template <class V> struct Chunks {
  static constexpr int COUNT = sizeof(V) / chunk_size<V>;
  using Type = Chunk<chunk_size<V>>;
  Type chunks[COUNT];
};

template <class V> INLINE bool is_aligned(const void *address) {
  return u64(address) % chunk_size<V> == 0;
}

template <class V> INLINE V load_aligned(const void *address) {
  Chunks<V> loaded;
  auto from = (const typename Chunks<V>::Type *)address;
#pragma unroll
  for (int c = 0; c < Chunks<V>::COUNT; c++) loaded.chunks[c] = load_whole(from + c);
  return bit_cast<V>(loaded);
}

template <class V> INLINE void store_aligned(void *address, V vector) {
  auto stored = bit_cast<Chunks<V>>(vector);
#pragma unroll
  for (int c = 0; c < Chunks<V>::COUNT; c++)
    store_whole((typename Chunks<V>::Type *)address + c, stored.chunks[c]);
}

// Whether an item moves as one u32 or u64.
template <class T>
constexpr bool is_word = sizeof(T) == alignof(T) && (sizeof(T) == 4 || sizeof(T) == 8);

// These two move the first `count` items of a vector, one at a time.
template <int N, class T> INLINE Vector<T, N> load_items(const T *from, int count) {
  Vector<T, N> vector = {};
#pragma unroll
  for (int k = 0; k < N; k++)
    if constexpr (is_word<T>)
      vector.set(k, bit_cast<T>(load_if(k < count, (const Chunk<sizeof(T)> *)from + k)));
    else if (k < count)
      vector.set(k, from[k]);
  return vector;
}

template <int N, class T> INLINE void store_items(T *to, Vector<T, N> vector, int count) {
#pragma unroll
  for (int k = 0; k < N; k++)
    if (k < count) to[k] = vector.at(k);
}

// Loads a packed vector item by item, which is needed only at a buffer's ends. Inlining this for
// every vector would double the compile time.
template <int N, class T> OUTLINED Vector<T, N> load_partial(const T *from, int count) {
  return load_items<N>(from, count);
}

// The 16 bytes that start `offset` bytes into the 32 of `low` and `high`.
INLINE uint4 shift_bytes(uint4 low, uint4 high, u32 offset) {
  u32 words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int w = 0; w < 6; w++) words[w] = offset & 8 ? words[w + 2] : words[w];
#pragma unroll
  for (int w = 0; w < 5; w++) words[w] = offset & 4 ? words[w + 1] : words[w];
#pragma unroll
  for (int w = 0; w < 4; w++) words[w] = __funnelshift_r(words[w], words[w + 1], offset * 8);
  return {words[0], words[1], words[2], words[3]};
}
