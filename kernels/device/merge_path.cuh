// Merging by merge path. The first `diagonal` items of a merge are some from the front of each run.
// A search finds how many, so any part of the result can be made without the parts before it.
//
// Of equal items, an earlier run's come first. If the runs are not sorted, or `less` is no order,
// the searches still end and their results stay within the runs. `less` only gets the runs' items.
#pragma once

#include "device/warp.cuh"

// Some neighbouring entries in shared memory. An entry has a `key`, and may have more.
struct StagedRun {
  int start, count;
};

// How many of the merge's first `diagonal` entries are from `first`.
template <class Entry, class Less>
INLINE int merge_path(const Entry *staged, StagedRun first, StagedRun second, int diagonal,
                      Less less) {
  const Entry *forwards = staged + first.start, *backwards = staged + (second.start + diagonal - 1);
  int low = larger(diagonal - second.count, 0), high = smaller(diagonal, first.count);
  while (low < high) {
    int middle = (low + high) >> 1;
    if (less(backwards[-middle].key, forwards[middle].key))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// Gives one thread the merge's entries from `diagonal` on. Those past its end are unspecified.
// The last loads are unused, but a `break` before them would keep the loop from being unrolled.
template <int ITEMS, class Entry, class Less>
INLINE void merge_entries(const Entry *staged, StagedRun first, StagedRun second, int diagonal,
                          Entry (&entries)[ITEMS], Less less) {
  constexpr int SIZE = sizeof(Entry); // Offsets in bytes save an instruction for each entry.
  int taken = merge_path(staged, first, second, diagonal, less);
  int a = (first.start + taken) * SIZE, a_end = (first.start + first.count) * SIZE;
  int b = (second.start + diagonal - taken) * SIZE, b_end = (second.start + second.count) * SIZE;
  auto at = [&](int offset) { return *(const Entry *)((const u8 *)staged + offset); };
  Entry x = {}, y = {};
  if (a < a_end) x = at(a);
  if (b < b_end) y = at(b);
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    bool takes_second = b < b_end && (a >= a_end || less(y.key, x.key));
    entries[k] = takes_second ? y : x;
    if (takes_second) b += SIZE;
    if (!takes_second) a += SIZE;
    if (takes_second & (b < b_end)) y = at(b);
    if (!takes_second & (a < a_end)) x = at(a);
  }
}

// Neighbouring lanes that make one search together. Their number is a power of two.
struct LaneGroup {
  int lanes;
  INLINE int rank() const { return lane_index() & (lanes - 1); }
  INLINE int first_lane() const { return lane_index() - rank(); }
  INLINE u32 ballot(bool vote) const {
    return __ballot_sync(ALL_LANES, vote) >> first_lane() & ALL_LANES >> (WARP - lanes);
  }
};

// The next two functions search runs in global memory, where each step waits for a load. So a group
// of lanes tests many places in one step. The whole warp calls them. `runs` has `length(run)`,
// `key(run, i)` and `less(a, b)`. One lane for each run calls `report(run, count)`, with how many
// of the merge's first `diagonal` items are from that run.

// Long steps are multiples of STRIDE. If the diagonals are too, neighbouring searches load the same
// keys until their last steps.
template <int STRIDE, class Runs, class Report>
INLINE void split_two_runs(const Runs &runs, i64 diagonal, LaneGroup group, Report report) {
  i64 least = larger<i64>(diagonal - runs.length(1), 0), high = smaller(diagonal, runs.length(0));
  i64 low = least - u64(least) % STRIDE;
  int bits = larger(__ffs(group.lanes) - 1, 1);
  while (__any_sync(ALL_LANES, low < high)) {
    i64 step = ((high - low) >> bits) + 1;
    if (high - low >= STRIDE) step = (u64(step - 1) / STRIDE + 1) * STRIDE;
    i64 i = low + (group.rank() + 1) * step - 1;
    bool is_taken = i < high && ((STRIDE > 1 && i < least) ||
                                 !runs.less(runs.key(1, diagonal - 1 - i), runs.key(0, i)));
    low += __popc(group.ballot(is_taken)) * step;
    high = smaller(high, low + step - 1);
  }
  if (group.rank() == 0) report(0, low), report(1, diagonal - low);
}

// Each run has a quarter of the lanes, which sample it: they load the last keys of its next few
// pieces of `step` items. At most step - 1 items of another run lie between two of its samples, so
// a sample's rank among the samples bounds its rank among the items. The pieces that surely lie
// before the diagonal are taken, and the rest is searched with a shorter step. Steps are powers of
// two, so neighbouring searches load the same keys.
template <class Runs, class Report>
INLINE void split_four_runs(const Runs &runs, i64 diagonal, LaneGroup group, Report report) {
  int samples = group.lanes / 4, run = group.rank() / samples, own = group.rank() & (samples - 1);
  int steps_log2 = samples == 8 ? 4 : 3; // What is left to take is at most 2^steps_log2 steps.
  i64 length = runs.length(run), taken = 0, left = diagonal;
  while (__any_sync(ALL_LANES, left > 0)) {
    int shift = larger(64 - __clzll(larger<i64>(left - 1, 0)) - steps_log2, 0);
    i64 i = taken + (i64(own + 1) << shift) - 1;
    bool has_sample = left > 0 && i < length;
    decltype(runs.key(0, 0)) key = {};
    if (has_sample) key = runs.key(run, i);
    u32 present = group.ballot(has_sample);

    int rank = own;
    bool is_bounded = has_sample; // No other run has all of its samples before this one.
#pragma unroll
    for (int distance = 1; distance < 4; distance++) {
      int other = run ^ distance, before = 0;
      auto is_before = [&](int sample) {
        int lane = other * samples + sample;
        auto theirs = from_lane(key, group.first_lane() + lane);
        bool wins_ties = other < run;
        return has_sample && present >> lane & 1 &&
               runs.less(wins_ties ? key : theirs, wins_ties ? theirs : key) != wins_ties;
      };
      is_bounded &= !is_before(samples - 1);
      for (int half = samples / 2; half > 0; half /= 2)
        if (is_before(before + half - 1)) before += half;
      rank += before;
    }

    u32 pieces = group.ballot(is_bounded && (i64(rank + 4) << shift) - 3 <= left);
    // Only a bad order takes nothing, or too much.
    if (pieces == 0 || i64(__popc(pieces)) << shift > left) pieces = present & -present;
    taken += i64(__popc(pieces >> run * samples & (1u << samples) - 1)) << shift;
    left -= i64(__popc(pieces)) << shift;
  }
  if (own == 0) report(run, taken);
}
