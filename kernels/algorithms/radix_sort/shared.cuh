// The radix sort's shared memory, which its phases use in turn.
#pragma once

#include "algorithms/radix_sort/columns.cuh"
#include "device/block_sum.cuh"
#include "device/grid_barrier.cuh"

constexpr int FIRST_BIN = 4, MAX_BINS = THREADS * COUNTER_BYTES_PER_THREAD / 4;
constexpr int WORK_WORDS = (SHARED_BYTES - RADIX_HEADER_BYTES) / 4;

// How a span is sorted. Bit p of `passes` asks for a pass over digit p. If there are `low_digits`,
// the passes leave them unsorted, and finish.cuh sorts them in shared memory.
struct Route {
  u32 passes;
  int low_digits;
};

// What a digit's histogram says about the keys.
struct DigitSummary {
  f32 largest_share; // Of the keys that have one value of the digit.
  f32 max_repeats;   // About how often the second most frequent key can occur.
  bool varies;
  bool is_even; // It has many values, and all but the commonest occur about equally often.
};

// How far the sort has come, which is the same in all blocks. It is kept here because a tile needs
// all the registers, and a spilled one would come back from L2.
struct State {
  GridBarrier barrier;
  Bits base; // Subtracted from every key's bits before they are cut into digits.
  Span span;
  Location location; // Where the items are now.
  int surveys;
  bool is_first_try;
  Route route;

  u32 passes_made; // Of `route.passes`.
  Span own;        // The part of the span that this block has yet to finish.
};

struct Header {
  State state;
  BlockSum<Position, WARPS> block_sum;
  Position per_digit[RADIX];
  DigitSummary digit_summaries[DIGITS];
  BitsRange range;
  Position cuts[2];
  int next_tile;
};

struct StagedTile {
  union {
    u32 warp_counts[WARPS][RADIX];
    u32 bins[FIRST_BIN + MAX_BINS];
  };
  Key keys[CAPACITY];
  Value values[HAS_VALUES ? CAPACITY : 1];
  u16 origins[TIES_MATTER ? CAPACITY : 1];
};

struct Shared {
  Header header;
  union alignas(16) {
    StagedTile tile;
    u32 words[WORK_WORDS];
  };
};
static_assert(sizeof(Header) <= RADIX_HEADER_BYTES && sizeof(Shared) <= SHARED_BYTES);

INLINE Shared &shared() { return *(Shared *)shared_memory(); }

// Clears a multiple of four words. The whole block calls this.
INLINE void clear_words(u32 *words, int count) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count / 4; i += THREADS) ((uint4 *)words)[i] = {};
}

INLINE BlockSum<Position, WARPS> &block_sum() { return shared().header.block_sum; }

INLINE const State &state() { return shared().header.state; }
INLINE GridBarrier &barrier() { return shared().header.state.barrier; }

// The whole block calls this, and one thread calls `change(state)`.
template <class Change> INLINE void update_state(Change change) {
  __syncthreads();
  if (threadIdx.x == 0) change(shared().header.state);
  __syncthreads();
}
