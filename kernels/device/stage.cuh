// Moves the items that a thread keeps from its registers to their places in shared memory.
#pragma once

#include "device/rank.cuh"

template <int DIRECTION = 1, class T> INLINE void stage_run(T *to, Run<T, RUN> run, u32 chosen) {
  if constexpr (is_word<T>) {
    using Word = Chunk<sizeof(T)>;
    Appender<Word, DIRECTION> appender((Word *)to);
#pragma unroll
    for (int k = 0; k < RUN; k++) appender.add_if(chosen & 1 << k, bit_cast<Word>(run.at(k)));
  } else {
    run.stay_packed();
#pragma unroll
    for (int k = 0; k < RUN; k++)
      if (chosen >> k & 1) *to = run.at(k), to += DIRECTION;
  }
}

// With few to keep, it is quicker to visit those than to ask about each.
template <class T> INLINE void stage_few(T *to, uint4 run, u32 chosen) {
  for (; chosen; chosen &= chosen - 1) {
    u32 byte = (__ffs(chosen) - 1) * sizeof(T);
    u32 order = sizeof(T) == 1 ? byte & 7 : (byte & 7) * 0x11 + 0x10;
    u32 bits = permute_bytes(byte & 8 ? run.z : run.x, byte & 8 ? run.w : run.y, order);
    *to++ = bit_cast<T>(Chunk<sizeof(T)>(bits));
  }
}

// For four bytes, of which `chosen` are kept: in the low half, the permutation that moves those to
// the front and zeros behind them; in the high half, how many bits they make.
INLINE u32 packing_for(u32 chosen) {
  u32 order = 0x4444;
#pragma unroll
  for (int k = 3; k >= 0; k--)
    if (chosen >> k & 1) order = order << 4 | k;
  return (order & 0xffff) | __popc(chosen) * 8 << 16;
}

// The bytes of a run that are in a word which it does not complete, with zeros around them.
struct Leftover {
  u32 bytes, end_bit;
};

// Stores each word whose last byte is this run's, with zeros for the bytes of earlier runs. Lane n
// holds the packing for the choices n % 16, so the warp is its own table.
INLINE Leftover stage_words(u8 *staged, uint4 run, u32 rank, u32 chosen, u32 lane_packing) {
  u32 words[] = {run.x, run.y, run.z, run.w}, bit = rank * 8, bytes = 0;
  u32 *to = (u32 *)(staged + (rank & ~3));
#pragma unroll
  for (int w = 0; w < 4; w++) {
    u32 packing = __shfl_sync(ALL_LANES, lane_packing, chosen >> 4 * w);
    u32 kept = permute_bytes(words[w], 0, packing), end = bit + (packing >> 16);
    bytes |= __funnelshift_l(0, kept, bit);
    if ((bit ^ end) & 32) *to++ = bytes, bytes = __funnelshift_l(kept, 0, bit);
    bit = end;
  }
  return {bytes, bit};
}

// A store for each byte would keep shared memory busier than the GPU's own memory, so they go a
// word at a time.
template <class Items>
INLINE void stage_bytes(u8 *staged, const Items &items, const Places &places) {
  u32 *words = (u32 *)staged, packing = packing_for(lane_index() % 16);
  Leftover left[RUNS];
  FOR_EACH_RUN(r, TileShare) {
    left[r] = stage_words(staged, bit_cast<uint4>(items.runs[r]), places.rank(r), places.chosen(r),
                          packing);
  }
  if (threadIdx.x == 0) words[places.kept / 4] = 0; // No run completes the last word.
  __syncthreads();
  FOR_EACH_RUN(r, TileShare)
  if (left[r].bytes) atomicOr(words + left[r].end_bit / 32, left[r].bytes);
}

// The whole block calls this.
template <class T>
INLINE void stage_tile(T *staged, const Runs<T, TileShare> &items, const Places &places) {
  constexpr bool IS_SMALL = sizeof(T) <= 2 && RUN * sizeof(T) == 16;
  if constexpr (IS_SMALL) {
    if (places.kept < TILE / 16) {
      FOR_EACH_RUN(r, TileShare)
      stage_few(staged + places.rank(r), bit_cast<uint4>(items.runs[r]), places.chosen(r));
      return;
    }
  }
  if constexpr (IS_SMALL && sizeof(T) == 1)
    stage_bytes((u8 *)staged, items, places);
  else
    FOR_EACH_RUN(r, TileShare) stage_run(staged + places.rank(r), items.runs[r], places.chosen(r));
}
