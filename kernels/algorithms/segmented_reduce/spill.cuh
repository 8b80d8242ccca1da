// What a part of the input leaves unfinished in a segmented reduction: the first segment that ends
// in it, which may have begun earlier, and the items after its last end.
//
//   | first | end | whole segments, already stored | end | last |
//
// A block joins its warps' spills as a tree. Where two meet that both have an end, a segment is
// complete. Between blocks there is a look-back.
#pragma once

#include "device/look_back.cuh"

struct Spill {
  Partial<Fold::Total> first, last; // With no end, `last` is the total of all the part's items.
  bool has_end;
  i64 number; // The first segment that ends in the part.
};

INLINE void store_spilled(Fold fold, i64 number, Partial<Fold::Total> total) {
  fold.store(number, unchecked_segment(fold.arguments, number), total);
}

INLINE Spill join_spills(Fold fold, Spill a, Spill b) {
  Partial<Fold::Total> middle = join_partials(fold, a.last, b.has_end ? b.first : b.last);
  if (!b.has_end) return {a.first, middle, a.has_end, a.number};
  if (!a.has_end) return {middle, b.last, true, b.number};
  store_spilled(fold, b.number, middle);
  return {a.first, b.last, true, a.number};
}

constexpr int WARPS = THREADS / WARP;
INLINE Spill *warp_spills() { return static_shared_memory<Spill[WARPS]>(); }

// Only lane 0 uses its warp's spill.
INLINE Spill &own_spill() { return warp_spills()[warp_index()]; }

// The first warp calls this, and lane 0 gets the block's spill.
INLINE Spill join_spills_of_warps(Fold fold) {
  Spill own = lane_index() < WARPS ? warp_spills()[lane_index()] : Spill{};
#pragma unroll 1
  for (int distance = 1; distance < WARPS; distance *= 2) {
    Spill next = from_lane(own, lane_index() + distance);
    if (lane_index() % (2 * distance) == 0) own = join_spills(fold, own, next);
  }
  return own;
}

// That warp then stores the first segment that ends in the block, with the items that earlier
// blocks have of it. Only a block with an end publishes an inclusive prefix, so the order of the
// joins never depends on timing.
INLINE void finish_first_segment(Fold fold, Spill spill) {
  using Carry = Partial<Fold::Total>;
  auto join = [&](Carry a, Carry b) { return join_partials(fold, a, b); };
  auto descriptors = descriptors_for<Carry>(fold.arguments);
  int block = blockIdx.x;
  if (publishes()) publish_total(descriptors, block, spill.has_end || block == 0, spill.last);
  if (!uniform(spill.has_end)) return;
  Carry before = block > 0 ? total_before(descriptors, block, join) : Carry{};
  if (lane_index() == 0) store_spilled(fold, spill.number, join(before, spill.first));
}
