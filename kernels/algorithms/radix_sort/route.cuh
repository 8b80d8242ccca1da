// Chooses the passes from a survey. Every block makes the same choice.
//
// A digit that is the same in all keys needs no pass. The passes also stop short of the low digits
// once every bucket should fit in a tile, if that saves two passes or more. A wrong guess costs a
// second try, so the guess is wary of clusters and of frequent keys.
#pragma once

#include "algorithms/radix_sort/survey.cuh"

// Summarizes one digit's histogram, from its largest count, `first`, and the `second` largest. One
// whole warp calls this, and lane 0 gets the result.
INLINE DigitSummary summarize(const Position *histogram, Position length) {
  constexpr int MIN_VALUES_TO_COMPARE = 16;
  Position own_first = 0, own_second = 0;
  u32 values = 0;
#pragma unroll
  for (int i = 0; i < RADIX; i += WARP) {
    Position count = histogram[i + lane_index()];
    own_second = larger(own_second, smaller(own_first, count));
    own_first = larger(own_first, count), values += count > 0;
  }
  Position first = uniform(warp_maximum(own_first));
  bool has_first = lane_index() == __ffs(__ballot_sync(ALL_LANES, own_first == first)) - 1;
  f32 second = f32(warp_maximum(has_first ? own_second : own_first));
  values = warp_sum(values);
  f32 mean = f32(length - first) / f32(larger(values - 1, 1u)), excess = second - mean;
  bool is_chance = excess * excess < 16 * mean; // It is within four standard deviations.
  return {f32(first) / f32(length),
          values < MIN_VALUES_TO_COMPARE ? f32(length)
          : is_chance                    ? 0
                                         : excess,
          values > 1, values >= RADIX / 2 && (is_chance || excess < mean / 2)};
}

// The whole block calls this, and then a barrier.
INLINE void summarize_digits(const Survey &survey) {
  for (int place = warp_index(); place < DIGITS; place += WARPS) {
    DigitSummary summary = summarize(survey.histograms[place], state().span.length());
    if (lane_index() == 0) shared().header.digit_summaries[place] = summary;
  }
}

// Takes digits from the highest down, until the largest bucket should fit in a tile. Even digits
// are taken to be independent, so each of them shrinks that bucket. Uneven ones may all just name a
// key's cluster, so only the one with the smallest `largest_share` counts. One frequent key is no
// obstacle, since a second try then sorts only its bucket.
INLINE Route choose_route(Position length, bool may_finish) {
  constexpr f32 SURE_TO_FIT = 0.9f * CAPACITY;
  Route all = {}, partial = {};
  f32 even_bucket = f32(length), uneven_share = 1, repeats = f32(length);
#pragma unroll 1
  for (int place = DIGITS - 1; place >= 0; place--) {
    DigitSummary digit = shared().header.digit_summaries[place];
    if (!digit.varies) continue;
    all.passes |= 1u << place, repeats = smaller(repeats, digit.max_repeats);
    if (partial.passes && even_bucket * uneven_share <= SURE_TO_FIT) continue;
    partial = {all.passes, place};
    if (digit.is_even)
      even_bucket *= digit.largest_share;
    else
      uneven_share = smaller(uneven_share, digit.largest_share);
  }
  bool fits = __popc(partial.passes) == 1 || even_bucket * uneven_share + repeats <= CAPACITY;
  return may_finish && fits && __popc(all.passes ^ partial.passes) >= 2 ? partial : all;
}
