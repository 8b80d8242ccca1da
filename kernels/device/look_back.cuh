// Decoupled look-back (Merrill and Garland): each tile publishes its own total at once, then adds
// up those of the tiles before it until it meets one that already knows its running total.
//
// Where each block has one tile, this relies on blocks starting in the order of their indices, as
// CUB does: a tile only ever waits for tiles that are running or done.
#pragma once

#include "device/warp.cuh"

// A tile's status is one word: epoch, whether its total is a running one, and 41 bits of payload.
// Each launch has a new epoch, so what earlier launches left reads as "not yet" with no clearing.
// Tiles' statuses are DESCRIPTOR_BYTES apart, a sector at least, or polling one would delay its
// neighbours.
struct Statuses {
  static constexpr u64 RUNNING = 1ull << 41;
  static constexpr int EPOCH_SHIFT = 42;
  u8 *descriptors;
  u64 epoch;

  INLINE u64 *of(int tile) const { return (u64 *)(descriptors + i64(tile) * DESCRIPTOR_BYTES); }
  INLINE bool is_current(u64 status) const { return status >> EPOCH_SHIFT == epoch; }
  static INLINE u64 payload(u64 status) { return status & (RUNNING - 1); }

  INLINE u64 status(bool running, u64 payload) const {
    return epoch << EPOCH_SHIFT | (running ? RUNNING : 0) | payload;
  }
  INLINE void publish(int tile, bool running, u64 payload) const {
    store_relaxed(of(tile), status(running, payload));
  }

  // A total that is too wide for one status has several, which may be caught half rewritten.
  template <int N> INLINE bool is_ready(const u64 (&words)[N]) const {
    bool ready = is_current(words[0]);
#pragma unroll
    for (int w = 1; w < N; w++) ready &= (words[w] ^ words[0]) < RUNNING;
    return ready;
  }

  template <int N> INLINE void read(int tile, u64 (&words)[N]) const {
#pragma unroll
    for (int w = 0; w < N; w++) words[w] = tile < 0 ? status(true, 0) : load_relaxed(of(tile) + w);
  }

  // Each lane waits for a tile of its own. Before the first lies a running total of nothing.
  template <int N> INLINE void await(int tile, u64 (&words)[N]) const {
    read(tile, words);
    while (__any_sync(ALL_LANES, !is_ready(words))) {
      back_off();
      if (!is_ready(words)) read(tile, words);
    }
  }

  // The lowest lane that holds a running total, or WARP.
  static INLINE int nearest_running(u64 status) {
    u32 lanes = __ballot_sync(ALL_LANES, (status & RUNNING) != 0);
    return lanes ? __ffs(lanes) - 1 : WARP;
  }
};

// The sum of the counts of all tiles before this one. One whole warp calls it.
INLINE u64 count_before(Statuses statuses, int tile) {
  u64 sum = 0, status[1];
  for (int seen = tile - 1 - lane_index();; seen -= WARP) {
    statuses.await(seen, status);
    int nearest = Statuses::nearest_running(status[0]);
    sum += warp_sum(lane_index() < nearest ? u32(status[0]) : 0);
    if (nearest < WARP) return sum + Statuses::payload(__shfl_sync(ALL_LANES, status[0], nearest));
  }
}

// A total of any type goes 32 bits to a status. Each piece vouches for itself, so none needs a
// fence.
template <class T> INLINE void publish_total(Statuses statuses, int tile, bool running, T total) {
  Pieces<T> pieces = Pieces<T>::of(total);
#pragma unroll
  for (int w = 0; w < Pieces<T>::COUNT; w++)
    store_relaxed(statuses.of(tile) + w, statuses.status(running, pieces.words[w]));
}

// The totals of all tiles before this one, joined in order. One whole warp calls it, for a tile
// other than the first, and lane 0 gets the result.
template <class T, class Join> INLINE T total_before(Statuses statuses, int tile, Join join) {
  T total{};
  for (int seen = tile - 1 - lane_index();; seen -= WARP) {
    u64 words[Pieces<T>::COUNT];
    statuses.await(seen, words);
    Pieces<T> pieces;
#pragma unroll
    for (int w = 0; w < Pieces<T>::COUNT; w++) pieces.words[w] = u32(words[w]);
    int nearest = Statuses::nearest_running(words[0]);
    // Higher lanes hold earlier tiles.
    T window = warp_fold(pieces.whole(), nearest + 1,
                         [&](T later, T earlier) { return join(earlier, later); });
    if (lane_index() == 0) total = seen == tile - 1 ? window : join(window, total);
    if (nearest < WARP) return total;
  }
}
