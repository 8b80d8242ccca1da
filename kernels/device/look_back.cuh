// Decoupled look-back (Merrill and Garland): each tile publishes its own total at once, then adds
// up those of the tiles before it until it meets one that already knows its running total.
//
// Like CUB, this relies on blocks starting in the order of their indices: a tile only ever waits
// for tiles that are running or done.
#pragma once

#include "device/warp.cuh"

// A tile's status is one word: epoch, whether its total is a running one, and 41 bits of payload.
// Each launch has a new epoch, so what earlier launches left reads as "not yet" with no clearing.
// Statuses are DESCRIPTOR_BYTES apart, a sector each, or polling one would delay its neighbours.
struct Statuses {
  static constexpr u64 RUNNING = 1ull << 41;
  static constexpr int EPOCH_SHIFT = 42;
  u8 *descriptors;
  u64 epoch;

  INLINE u64 *of(int tile) const { return (u64 *)(descriptors + i64(tile) * DESCRIPTOR_BYTES); }
  INLINE bool is_current(u64 status) const { return status >> EPOCH_SHIFT == epoch; }
  static INLINE u64 payload(u64 status) { return status & (RUNNING - 1); }

  INLINE void publish(int tile, bool running, u64 payload) const {
    store_relaxed(of(tile), epoch << EPOCH_SHIFT | (running ? RUNNING : 0) | payload);
  }

  // Each lane waits for a tile of its own. Before the first lies a running total of nothing.
  INLINE u64 await(int tile) const {
    u64 status = tile < 0 ? epoch << EPOCH_SHIFT | RUNNING : load_relaxed(of(tile));
    while (__any_sync(ALL_LANES, !is_current(status))) {
      back_off();
      if (!is_current(status)) status = load_relaxed(of(tile));
    }
    return status;
  }

  // The lowest lane that holds a running total, or WARP.
  static INLINE int nearest_running(u64 status) {
    u32 lanes = __ballot_sync(ALL_LANES, (status & RUNNING) != 0);
    return lanes ? __ffs(lanes) - 1 : WARP;
  }
};

// The sum of the counts of all tiles before this one. One whole warp calls it.
INLINE u64 count_before(Statuses statuses, int tile) {
  u64 sum = 0;
  for (int seen = tile - 1 - lane_index();; seen -= WARP) {
    u64 status = statuses.await(seen);
    int nearest = Statuses::nearest_running(status);
    sum += warp_sum(lane_index() < nearest ? u32(status) : 0);
    if (nearest < WARP) return sum + Statuses::payload(__shfl_sync(ALL_LANES, status, nearest));
  }
}
