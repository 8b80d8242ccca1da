// Finds the heads in a warp-striped tile: the items that start a run of equal neighbours. The item
// before a vector comes from the next lane down by a shuffle, so each warp reads only one extra
// item.
#pragma once

#include "device/rank.cuh"

template <class T, class Own> struct ItemsWithPredecessor {
  T before_warp; // The item before the warp's first. Only lane 0 has it.
  ThreadItems<T, Own> items;

  // The item before vector v. All lanes must call this together.
  INLINE T before_vector(int v) const {
    constexpr int LAST = Own::VECTOR_ITEMS - 1;
    bool wraps = lane_index() == WARP - 1 && v > 0;
    T last = wraps ? items.at(v - (v > 0), LAST) : items.at(v, LAST);
    T passed = from_lane(last, lane_index() - 1);
    return lane_index() == 0 && v == 0 ? before_warp : passed;
  }
};

template <class In, class Own>
INLINE ItemsWithPredecessor<typename In::Item, Own> get_with_predecessor(const In &in, Own own,
                                                                         Guard guard) {
  bool reads_before = lane_index() == 0 && own.first > 0 && own.has(0, 0);
  return {reads_before ? get(in, own.first - 1, guard) : typename In::Item{},
          get_tile(in, own, guard)};
}

// `equal` gets the earlier item, then the later. The input's first item is always a head.
template <class Equal, class T, class Own>
INLINE KeepMasks<Own> find_heads(const Equal &equal, Own own,
                                 const ItemsWithPredecessor<T, Own> &loaded, Guard guard) {
  return keep_where(own, [&](int v, int k) {
    T before = k == 0 ? loaded.before_vector(v) : loaded.items.at(v, k - 1);
    if (v == 0 && k == 0 && own.first == 0) return true;
    return may_call(equal, own, v, k) && !holds(equal, guard, before, loaded.items.at(v, k));
  });
}
