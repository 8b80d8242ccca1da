// Loads a tile, and puts it in shared memory in the stable order of one digit.
//
// Each warp first counts its digits with atomics. A scan over digits and warps turns those counts
// into the slot of the warp's next item of each digit. Then, in each round, the lanes that have the
// same digit find each other by votes, and take consecutive slots. Counting first lets a pass
// publish its counts early, and leaves no rank to keep in a register.
//
// If the order of equal digits within a warp cannot affect the result, the warp skips the votes,
// and takes its slots with atomics.
#pragma once

#include "algorithms/radix_sort/shared.cuh"

// A warp votes after all if more lanes than this share a digit, since atomics on one address take
// turns.
constexpr int MAX_COLLIDING_LANES = 6;

// A key's bits, less the base.
struct RelativeBits {
  Bits base = state().base;
  INLINE Bits operator()(Key key) const { return bits_of(key) - base; }
};

// The bits of the digits below `place`.
INLINE Bits digits_below(int place) {
  return place ? MAX_KEY_BITS<Key> >> 8 * (DIGITS - place) : 0;
}

// The digit to order by, at `place`. Earlier passes have sorted the digits below it, down to the
// one at `lowest_sorted`.
struct Digit {
  int place, lowest_sorted;
};

// For thread d, where the tile's items of digit d are staged.
struct DigitSlots {
  u32 first, count;
};

// A thread's digits, four to a word. Padding gets the last digit, and so goes to the tile's end.
struct PackedDigits {
  u32 words[(ITEMS + 3) / 4] = {};

  bool needs_order = true; // Whether the warp's items of one digit must keep their order.

  // Integers that are equal in the digits sorted so far may change places, unless they have values.
  INLINE PackedDigits(const HeldItems &items, Rounds rounds, Digit digit) {
    RelativeBits relative;
    Bits first = from_lane(relative(items.keys[0]), 0), differences = 0;
    rounds.for_each([&](int k) {
      Bits bits = relative(items.keys[k]);
      u32 own = rounds.has(k) ? byte_of(bits, digit.place) : RADIX - 1;
      words[k / 4] = k % 4 ? words[k / 4] + (own << k % 4 * 8) : own;
      if (k % 4 == 3) hide_from_optimizer(words[k / 4]);
      differences |= bits ^ first;
    });
    differences &= digits_below(digit.place) - digits_below(digit.lowest_sorted);
    if (!TIES_MATTER) needs_order = __any_sync(ALL_LANES, differences != 0 || rounds.padding() > 0);
  }
  INLINE u32 at(int k) const { return extract_integer<u8>(words[k / 4], k % 4); }
  INLINE u32 peers(int k) const { return match_byte(words[k / 4], k % 4); }
};

// Where thread d publishes the tile's count of digit d, plus `addend`, before the tile is staged.
struct EarlyCounts {
  Position *status; // Null for none.
  Position addend;
};

// Turns the warps' counts into their first slots.
INLINE DigitSlots scan_warp_counts(EarlyCounts early) {
  auto &counts = shared().tile.warp_counts;
  u32 count = 0;
  if (threadIdx.x < RADIX) {
#pragma unroll
    for (int w = 0; w < WARPS; w++) count += counts[w][threadIdx.x];
    if (early.status) store_relaxed(early.status, early.addend + count);
  }
  u32 first = block_sum().of_earlier_threads(count);
  if (threadIdx.x < RADIX) {
    u32 next = first;
#pragma unroll
    for (int w = 0; w < WARPS; w++) {
      u32 own = counts[w][threadIdx.x];
      counts[w][threadIdx.x] = next, next += own;
    }
  }
  return {first, count};
}

// The whole block calls this, and needs a barrier before it reads what is staged. It is not
// inlined, since a second copy would take long to compile.
static OUTLINED DigitSlots stage_by_digit(const Arguments &arguments, Location from, Span span,
                                          Digit digit, EarlyCounts early) {
  StagedTile &tile = shared().tile;
  Rounds rounds(span.length());
  HeldItems items;
  items.load(arguments, from, span.first, rounds, tile.keys, tile.values);
  u32 *next_slots = tile.warp_counts[warp_index()];
#pragma unroll
  for (int i = 0; i < RADIX / 4; i += WARP) ((uint4 *)next_slots)[i + lane_index()] = {};
  PackedDigits own(items, rounds, digit);
  __syncwarp();
  rounds.for_each([&](int k) { atomicAdd(next_slots + own.at(k), 1u); });
  if (lane_index() == 0 && rounds.padding()) atomicSub(next_slots + RADIX - 1, rounds.padding());
  __syncthreads();
  DigitSlots slots = scan_warp_counts(early);
  __syncthreads();

  auto stage = [&](int k, u32 slot) {
    tile.keys[slot] = items.keys[k];
    if (HAS_VALUES) tile.values[slot] = items.values[k];
  };
  if (!own.needs_order && !__any_sync(ALL_LANES, __popc(own.peers(0)) > MAX_COLLIDING_LANES)) {
    rounds.for_each([&](int k) { stage(k, atomicAdd(next_slots + own.at(k), 1u)); });
    return slots;
  }
  u32 lanes_so_far = ALL_LANES >> (WARP - 1 - lane_index());
  rounds.for_each([&](int k) {
    if (k % 4 == 0) hide_from_optimizer(own.words[k / 4]);
    u32 peers = own.peers(k), *next = next_slots + own.at(k);
    u32 end = *next + __popc(peers & lanes_so_far);
    __syncwarp();
    if (peers <= lanes_so_far) *next = end;
    __syncwarp();
    stage(k, end - 1);
  });
  return slots;
}
