// A run is a few neighbouring items in one thread's registers. Moving whole runs is what makes
// loads and stores 16 bytes wide, whatever the size of an item.
#pragma once

#include "device/machine.cuh"

// Items of one or two bytes share registers; one each would leave room for a quarter of the tile.
template <class T, int N> constexpr bool is_packed = sizeof(T) <= 2 && N * sizeof(T) >= 4;

template <class T, int N, bool PACKED = is_packed<T, N>> struct Run {
  T items[N];
  INLINE T at(int k) const { return items[k]; }
  INLINE T operand(int k) const { return items[k]; }
  INLINE void set(int k, T item) { items[k] = item; }
  INLINE void stay_packed() {}
};

template <class T, int N> struct Run<T, N, true> {
  using Bits = Either<sizeof(T) == 1, u8, u16>;
  static constexpr int PER_WORD = 4 / sizeof(T), WORDS = N / PER_WORD;
  u32 words[WORDS];

  static INLINE int shift(int k) { return k % PER_WORD * 8 * sizeof(T); }
  INLINE T at(int k) const { return bit_cast<T>(Bits(words[k / PER_WORD] >> shift(k))); }

  INLINE u32 bits(int k) const { return part_of<Bits>(words[k / PER_WORD], k % PER_WORD); }

  // As `at`, for a function, which takes a small integer as an i32. Left to itself, the compiler
  // spends three instructions on that.
  INLINE auto operand(int k) const {
    if constexpr (!is_integer<T>)
      return at(k);
    else
      return part_of<T>(words[k / PER_WORD], k % PER_WORD);
  }

  // Once for each item, in a run that started as zeros.
  INLINE void set(int k, T item) { words[k / PER_WORD] |= u32(bit_cast<Bits>(item)) << shift(k); }

  // Between two passes over the items, keeps the compiler from holding on to them unpacked.
  INLINE void stay_packed() {
#pragma unroll
    for (int w = 0; w < WORDS; w++) forget_origin(words[w]);
  }
};

// The widest access that divides a run, and so the alignment that wide access needs.
template <class R> constexpr int chunk_size = sizeof(R) % 16 ? int(sizeof(R) & -sizeof(R)) : 16;

template <int SIZE>
using Chunk = Either<SIZE == 16, uint4,
                     Either<SIZE == 8, u64, Either<SIZE == 4, u32, Either<SIZE == 2, u16, u8>>>>;

template <class R> struct Chunks {
  static constexpr int COUNT = sizeof(R) / chunk_size<R>;
  using Type = Chunk<chunk_size<R>>;
  Type chunks[COUNT];
};

template <class R> INLINE bool is_aligned(const void *address) {
  return u64(address) % chunk_size<R> == 0;
}

template <class R> INLINE R load_aligned(const void *address) {
  Chunks<R> loaded;
  auto from = (const typename Chunks<R>::Type *)address;
#pragma unroll
  for (int c = 0; c < Chunks<R>::COUNT; c++) loaded.chunks[c] = load_whole(from + c);
  return bit_cast<R>(loaded);
}

template <class R> INLINE void store_aligned(void *address, R run) {
  auto stored = bit_cast<Chunks<R>>(run);
#pragma unroll
  for (int c = 0; c < Chunks<R>::COUNT; c++)
    store_whole((typename Chunks<R>::Type *)address + c, stored.chunks[c]);
}

// Whether an item moves as one u32 or u64.
template <class T> constexpr bool is_word = sizeof(T) == alignof(T) && sizeof(T) >= 4;

template <int N, class T> INLINE Run<T, N> load_items(const T *from, int count) {
  Run<T, N> run = {};
#pragma unroll
  for (int k = 0; k < N; k++)
    if constexpr (is_word<T>)
      run.set(k, bit_cast<T>(load_if(k < count, (const Chunk<sizeof(T)> *)from + k)));
    else if (k < count)
      run.set(k, from[k]);
  return run;
}

template <int N, class T> INLINE void store_items(T *to, Run<T, N> run, int count) {
#pragma unroll
  for (int k = 0; k < N; k++)
    if (k < count) to[k] = run.at(k);
}

// A packed run has many items, and only goes one by one at a buffer's ends. Inlining that for each
// run would double the time to compile.
template <int N, class T> OUTLINED Run<T, N> load_ragged(const T *from, int count) {
  return load_items<N>(from, count);
}

// The 16 bytes that start `offset` bytes into the 32 of `low` and `high`.
INLINE uint4 straddle(uint4 low, uint4 high, u32 offset) {
  u32 words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int w = 0; w < 6; w++) words[w] = offset & 8 ? words[w + 2] : words[w];
#pragma unroll
  for (int w = 0; w < 5; w++) words[w] = offset & 4 ? words[w + 1] : words[w];
#pragma unroll
  for (int w = 0; w < 4; w++) words[w] = __funnelshift_r(words[w], words[w + 1], offset * 8);
  return {words[0], words[1], words[2], words[3]};
}
