// The three ways in which a block counts in shared memory. Each uses `counter_words` words, which
// start at zero. `add` counts an item, and `flush` adds the block's counts to the histogram's.
#pragma once

#include "algorithms/histogram/block_bins.cuh"
#include "device/warp.cuh"

INLINE void add_to_bin(const Arguments &arguments, u32 bin, u32 count) {
  if (count > 0 && bin != NO_BIN) add_relaxed(arguments.counts + bin, Count(count));
}

// A counter for each bin, and a spare one for the items outside, which saves a branch. If the bins
// do not fit, they are cut into `parts`, and that many neighbouring blocks read the same tiles.
struct BinCounters {
  const Arguments &arguments;
  const Bins &bin_of;
  u32 *words;
  u32 bins = u32(arguments.part_bins), first_bin = blockIdx.x % u32(arguments.parts) * bins;

  template <class T> INLINE void add(T item) {
    atomicAdd(words + smaller(bin_of(item) - first_bin, bins), 1u);
  }
  INLINE void flush() {
#pragma unroll 4
    for (u32 i = threadIdx.x; i < bins; i += THREADS)
      add_to_bin(arguments, first_bin + i, words[i]);
  }
};

// Bytes are counted by their value, and only the 256 values are put in bins. Each lane has its own
// column of counters, in its own bank, so a warp's additions never conflict.
template <class Byte> struct ByteCounters {
  const Arguments &arguments;
  const Bins &bin_of;
  u32 *words;
  u32 *column = words + lane_index();

  INLINE void add_bits(u32 bits) { atomicAdd(column + bits * WARP, 1u); }
  template <class T> INLINE void add(T item) { add_bits(bit_cast<u8>(convert<Byte>(item))); }

  // A thread sums one value's row. Neighbouring threads start in different banks.
  INLINE void flush() {
    constexpr int CHUNKS = WARP / 4;
    if (threadIdx.x >= 256) return;
    u32 count = 0;
#pragma unroll
    for (int i = 0; i < CHUNKS; i++) {
      uint4 chunk = ((const uint4 *)words)[threadIdx.x * CHUNKS + (threadIdx.x + i) % CHUNKS];
      count += chunk.x + chunk.y + chunk.z + chunk.w;
    }
    add_runs(bin_of(bit_cast<Either<is_boolean<Byte>, flag, Byte>>(u8(threadIdx.x))), count);
  }

  // Additions to one address in global memory are slow. So of neighbouring lanes that have the same
  // bin, the last adds the counts of all.
  INLINE void add_runs(u32 bin, u32 count) {
    int lane = lane_index();
    u32 heads = __ballot_sync(ALL_LANES, from_lane(bin, lane - 1) != bin) | 1;
    u32 inclusive = warp_inclusive_sum(count);
    u32 before_run = from_lane(inclusive - count, lane - __clz(heads << (WARP - 1 - lane)));
    if (lane == WARP - 1 || heads >> lane & 2) add_to_bin(arguments, bin, inclusive - before_run);
  }
};

// For very many bins, which are counted in global memory. Additions to one address are slow there,
// so the bins of a sample of the block's items get counters in a hash table. Any frequent bin is
// almost sure to be among them. Each block has its own hash, so that two frequent bins collide in
// few blocks, if any.
struct SampledCounters {
  static constexpr u32 SLOTS = 1 << SLOT_BITS;
  const Arguments &arguments;
  const Bins &bin_of;
  u32 *owners; // Each slot's bin.
  u32 *counts = owners + SLOTS;
  u32 factor = scramble(blockIdx.x) | 1;
  u32 missed_bin = NO_BIN, misses = 0; // Joins a thread's misses of one bin, as in sorted data.

  static INLINE u32 scramble(u32 number) { return u32((number + 1) * 0x9e3779b97f4a7c15 >> 32); }
  INLINE u32 slot_of(u32 bin) const { return multiply_high(bin * factor, SLOTS); }

  // Samples the block's tiles of `tile_items` from `start` to `end`. Neighbouring lanes take
  // neighbouring items, which cost no more to load than one.
  INLINE void sample(i64 start, i64 end, u32 tile_items) {
    constexpr u32 NEIGHBOURS = 8;
    u32 tiles = u32((end - start + arguments.stride - 1) / arguments.stride);
#pragma unroll 4
    for (u32 number = threadIdx.x; number < u32(arguments.samples) * THREADS; number += THREADS) {
      u32 place = multiply_high(scramble(number / NEIGHBOURS), tiles * tile_items / NEIGHBOURS);
      place = place * NEIGHBOURS + number % NEIGHBOURS;
      i64 i = start + place / tile_items * arguments.stride + place % tile_items;
      u32 bin = i < end ? bin_of(get(arguments.in, i, guard_for(arguments))) : NO_BIN;
      if (bin != NO_BIN) atomicExch(owners + slot_of(bin), bin);
    }
  }

  template <class T> INLINE void add(T item) {
    u32 bin = bin_of(item), slot = slot_of(bin);
    if (owners[slot] == bin) {
      atomicAdd(counts + slot, 1u);
      return;
    }
    if (bin != missed_bin) add_to_bin(arguments, missed_bin, misses), misses = 0;
    missed_bin = bin, misses++;
  }
  INLINE void flush() {
#pragma unroll 4
    for (u32 slot = threadIdx.x; slot < SLOTS; slot += THREADS)
      add_to_bin(arguments, owners[slot], counts[slot]);
    add_to_bin(arguments, missed_bin, misses);
    misses = 0;
  }
};
