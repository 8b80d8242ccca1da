// Decoupled look-back (Merrill and Garland), which scans across tiles within one launch. Each tile
// publishes its own total, the aggregate, as soon as it has it. It then joins the aggregates of the
// tiles before it, until it meets a tile that has published its inclusive prefix.
//
// A kernel with one tile a block relies, as CUB does, on blocks starting in the order of their
// indices. A tile then waits only for tiles that are running or done.
#pragma once

#include "device/warp.cuh"
#include "prelude/interface.h"
#include "prelude/partial.cuh"

// The descriptors of one launch, for tiles whose totals have the type T. step_look_back in
// kernels/runtime/plan.h provides them. A descriptor is one or more status words:
//
//   | epoch: 22 bits | is an inclusive prefix: 1 bit | payload: 41 bits |
//
// Each launch has a new epoch. What earlier launches left therefore reads as "not published yet",
// and nothing needs clearing.
template <class T> struct Descriptors {
  static constexpr u64 INCLUSIVE = 1ull << STATUS_PAYLOAD_BITS;
  static constexpr int EPOCH_SHIFT = 64 - STATUS_EPOCH_BITS;
  u8 *memory;
  u64 epoch;

  INLINE u64 *of(int tile) const {
    return (u64 *)(memory + i64(tile) * DESCRIPTOR_BYTES(int(sizeof(T))));
  }
  INLINE bool is_current(u64 status) const { return status >> EPOCH_SHIFT == epoch; }
  static INLINE u64 payload(u64 status) { return status & (INCLUSIVE - 1); }

  INLINE u64 status(bool is_inclusive, u64 payload) const {
    return epoch << EPOCH_SHIFT | (is_inclusive ? INCLUSIVE : 0) | payload;
  }

  // A descriptor of several words may be read while its aggregate is being replaced by its prefix.
  // So all its words must agree on the epoch and the flag.
  template <int N> INLINE bool is_ready(const u64 (&words)[N]) const {
    bool ready = is_current(words[0]);
#pragma unroll
    for (int w = 1; w < N; w++) ready &= (words[w] ^ words[0]) < INCLUSIVE;
    return ready;
  }

  // A tile before the first one reads as an inclusive prefix of zero.
  template <int N> INLINE void read(int tile, u64 (&words)[N]) const {
#pragma unroll
    for (int w = 0; w < N; w++) words[w] = tile < 0 ? status(true, 0) : load_relaxed(of(tile) + w);
  }

  // Each lane of a warp names a different tile. Returns once all 32 have published.
  template <int N> INLINE void await(int tile, u64 (&words)[N]) const {
    read(tile, words);
    while (__any_sync(ALL_LANES, !is_ready(words))) {
      back_off();
      if (!is_ready(words)) read(tile, words);
    }
  }

  // The lowest lane whose status is an inclusive prefix, or WARP if there is none.
  static INLINE int nearest_inclusive(u64 status) {
    u32 lanes = __ballot_sync(ALL_LANES, (status & INCLUSIVE) != 0);
    return lanes ? __ffs(lanes) - 1 : WARP;
  }
};

template <class T, class A> INLINE Descriptors<T> descriptors_for(const A &arguments) {
  return {arguments.descriptors, u64(arguments.epoch)};
}

// Publishes a count of items. A count fits in one status, which makes its look-back cheaper than
// that of other totals.
INLINE void publish_count(Descriptors<i64> descriptors, int tile, bool is_inclusive, u64 count) {
  store_relaxed(descriptors.of(tile), descriptors.status(is_inclusive, count));
}

// The sum of the counts of all tiles before this one. One whole warp calls it.
INLINE u64 count_before(Descriptors<i64> descriptors, int tile) {
  u64 sum = 0, status[1];
  for (int seen = tile - 1 - lane_index();; seen -= WARP) {
    descriptors.await(seen, status);
    int nearest = descriptors.nearest_inclusive(status[0]);
    sum += warp_sum(lane_index() < nearest ? u32(status[0]) : 0);
    if (nearest < WARP)
      return sum + descriptors.payload(__shfl_sync(ALL_LANES, status[0], nearest));
  }
}

// Publishes a total of any type, as one status for each 32 bits. Every status has its own epoch and
// flag, so no fence is needed.
template <class T>
INLINE void publish_total(Descriptors<T> descriptors, int tile, bool is_inclusive, T total) {
  Words<T> split = Words<T>::of(total);
#pragma unroll
  for (int w = 0; w < Words<T>::COUNT; w++)
    store_relaxed(descriptors.of(tile) + w, descriptors.status(is_inclusive, split.words[w]));
}

template <class T> INLINE T total_in(const u64 (&statuses)[Words<T>::COUNT]) {
  Words<T> split;
#pragma unroll
  for (int w = 0; w < Words<T>::COUNT; w++) split.words[w] = u32(statuses[w]);
  return split.value();
}

// The total that a tile publishes. One whole warp calls this, and each lane names a tile.
template <class T> INLINE T await_total(Descriptors<T> descriptors, int tile) {
  u64 statuses[Words<T>::COUNT];
  descriptors.await(tile, statuses);
  return total_in<T>(statuses);
}

// The totals of all tiles before this one, joined in order. One whole warp calls it, for any tile
// but the first, and lane 0 gets the result.
template <class T, class Join>
INLINE T total_before(Descriptors<T> descriptors, int tile, Join join) {
  T total{};
  for (int seen = tile - 1 - lane_index();; seen -= WARP) {
    u64 statuses[Words<T>::COUNT];
    descriptors.await(seen, statuses);
    int nearest = descriptors.nearest_inclusive(statuses[0]);
    // Higher lanes hold earlier tiles.
    T window = warp_reduce(total_in<T>(statuses), nearest + 1,
                           [&](T later, T earlier) { return join(earlier, later); });
    if (lane_index() == 0) total = seen == tile - 1 ? window : join(window, total);
    if (nearest < WARP) return total;
  }
}

// The next two functions are the look-back of a kernel with one tile a block. The last tile
// publishes nothing: no tile needs its aggregate, which may include padding.
INLINE bool publishes() { return lane_index() == 0 && blockIdx.x + 1 < gridDim.x; }

// Lets later tiles pass over this one, before it knows its own prefix. One warp calls this.
template <class T> INLINE void publish_aggregate(Descriptors<T> descriptors, T aggregate) {
  if (publishes() && blockIdx.x > 0) publish_total(descriptors, blockIdx.x, false, aggregate);
}

// The same warp calls this after publish_aggregate. Lane 0 gets the total of `initial` and all
// earlier tiles.
template <class T, class Join>
INLINE Partial<T> finish_look_back(Descriptors<T> descriptors, T aggregate, Partial<T> initial,
                                   Join join) {
  int tile = blockIdx.x;
  Partial<T> before = initial;
  if (tile > 0) before = {total_before(descriptors, tile, join), true};
  if (publishes())
    publish_total(descriptors, tile, true, join_partials(join, before, {aggregate, true}).total);
  return before;
}

template <class T, class Join>
INLINE Partial<T> look_back(Descriptors<T> descriptors, T aggregate, Partial<T> initial,
                            Join join) {
  publish_aggregate(descriptors, aggregate);
  return finish_look_back(descriptors, aggregate, initial, join);
}
