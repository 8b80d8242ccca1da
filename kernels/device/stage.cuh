// Stages a tile's kept items: moves each from a thread's registers to its rank in shared memory.
#pragma once

#include "device/rank.cuh"

// Stores the items whose bits are set in `mask` one after another, forwards or backwards.
template <int DIRECTION = 1, class T, int N>
INLINE void stage_vector(T *to, Vector<T, N> vector, u32 mask) {
  if constexpr (is_word<T>) {
    using Word = Chunk<sizeof(T)>;
    Appender<Word, DIRECTION> appender((Word *)to);
#pragma unroll
    for (int k = 0; k < N; k++) appender.add_if(mask & 1 << k, bit_cast<Word>(vector.at(k)));
  } else {
    vector.stay_packed();
#pragma unroll
    for (int k = 0; k < N; k++)
      if (mask >> k & 1) *to = vector.at(k), to += DIRECTION;
  }
}

// Stages a vector of narrow items when few are kept. A loop over the set bits is then quicker than
// a test of every bit.
template <class T> INLINE void stage_sparse(T *to, uint4 vector, u32 mask) {
  for (; mask; mask &= mask - 1) {
    u32 byte = (__ffs(mask) - 1) * sizeof(T);
    u32 order = sizeof(T) == 1 ? byte & 7 : (byte & 7) * 0x11 + 0x10;
    u32 bits = permute_bytes(byte & 8 ? vector.z : vector.x, byte & 8 ? vector.w : vector.y, order);
    *to++ = bit_cast<T>(Chunk<sizeof(T)>(bits));
  }
}

// How to compact the four bytes of a word, given a mask of those to keep. The low half is the order
// for permute_bytes that moves them to the front, with zeros behind. The high half is the number of
// kept bytes times 8.
INLINE u32 compaction_for(u32 mask) {
  u32 order = 0x4444;
#pragma unroll
  for (int k = 3; k >= 0; k--)
    if (mask >> k & 1) order = order << 4 | k;
  return (order & 0xffff) | __popc(mask) * 8 << 16;
}

// A vector's last kept bytes, if they stop short of the end of their word in shared memory. `bytes`
// is that word, with zeros in its other bytes. `end_bit` is where they end, in bits from the start
// of the staged tile.
struct TrailingBytes {
  u32 bytes, end_bit;
};

// Stages a vector of 16 bytes. It stores each word of shared memory whose last byte comes from this
// vector, with zeros for any bytes that come from earlier vectors. A shuffle is the table lookup:
// lane n holds compaction_for(n % 16).
INLINE TrailingBytes stage_words(u8 *staged, uint4 vector, u32 rank, u32 mask,
                                 u32 lane_compaction) {
  u32 words[] = {vector.x, vector.y, vector.z, vector.w}, bit = rank * 8, bytes = 0;
  u32 *to = (u32 *)(staged + (rank & ~3));
#pragma unroll
  for (int w = 0; w < 4; w++) {
    u32 compaction = __shfl_sync(ALL_LANES, lane_compaction, mask >> 4 * w);
    u32 kept = permute_bytes(words[w], 0, compaction), end = bit + (compaction >> 16);
    bytes |= __funnelshift_l(0, kept, bit);
    if ((bit ^ end) & 32) *to++ = bytes, bytes = __funnelshift_l(kept, 0, bit);
    bit = end;
  }
  return {bytes, bit};
}

// Stages bytes a word at a time, since a store for each byte would make shared memory the
// bottleneck. After a barrier, the trailing bytes are ORed into the words that other vectors
// stored.
template <class Tile, class Items>
INLINE void stage_bytes(u8 *staged, const Items &items, const Ranks<Tile> &ranks) {
  u32 *words = (u32 *)staged, compaction = compaction_for(lane_index() % 16);
  TrailingBytes trailing[Tile::VECTORS];
  FOR_EACH_VECTOR(v, Tile) {
    trailing[v] = stage_words(staged, bit_cast<uint4>(items.vectors[v]), ranks.rank(v),
                              ranks.mask(v), compaction);
  }
  if (threadIdx.x == 0) words[ranks.kept / 4] = 0; // No vector stores the last, partial word.
  __syncthreads();
  FOR_EACH_VECTOR(v, Tile) {
    if (trailing[v].bytes) atomicOr(words + trailing[v].end_bit / 32, trailing[v].bytes);
  }
}

// The whole block calls this. If the items are bytes, `staged` is aligned to a word, and the
// whole word that has the place after the last kept byte is overwritten.
template <class Tile, class T>
INLINE void stage_tile(T *staged, const ThreadItems<T, typename Tile::WarpStriped> &items,
                       const Ranks<Tile> &ranks) {
  constexpr bool IS_NARROW = sizeof(T) <= 2 && Tile::VECTOR_ITEMS * sizeof(T) == 16;
  if constexpr (IS_NARROW) {
    if (ranks.kept < Tile::ITEMS / 16) {
      FOR_EACH_VECTOR(v, Tile) {
        stage_sparse(staged + ranks.rank(v), bit_cast<uint4>(items.vectors[v]), ranks.mask(v));
      }
      return;
    }
  }
  if constexpr (IS_NARROW && sizeof(T) == 1)
    stage_bytes((u8 *)staged, items, ranks);
  else
    FOR_EACH_VECTOR(v, Tile) stage_vector(staged + ranks.rank(v), items.vectors[v], ranks.mask(v));
}

// Stages the offsets within the tile of those items of vector v whose bits are set in `mask`.
template <class Tile, int DIRECTION = 1> INLINE void stage_offsets(u16 *to, int v, u32 mask) {
  int first = Tile::warp_striped_offset() + v * Tile::WarpStriped::STRIDE;
#pragma unroll 1
  for (; mask; mask &= mask - 1) *to = u16(first + __ffs(mask) - 1), to += DIRECTION;
}

template <class Tile> INLINE void stage_tile_offsets(u16 *offsets, const Ranks<Tile> &ranks) {
  FOR_EACH_VECTOR(v, Tile) stage_offsets<Tile>(offsets + ranks.rank(v), v, ranks.mask(v));
}
