// The last phase. The passes have sorted the high digits, so the keys lie in buckets that share
// those. Each block takes an equal part of the span, cuts it at buckets' starts into tiles, and
// sorts each tile in shared memory.
//
// A bucket that is larger than a tile gets "bad cuts" within it. Its pieces are only copied, and
// the survey records the first and the last bad cut, so that what lies between can be sorted again.
// With tiles of 6 items:
//
//   buckets  |a a a|b b|c c c c|d|e e e e e e e e e|f f|
//   tiles    |a a a b b|c c c c d|e e e e e e|e e e f f|
//                                            ^ a bad cut
//
// This may run in place. A block then searches items that its neighbours are moving, but those stay
// within their buckets.
#pragma once

#include "algorithms/radix_sort/block_sort.cuh"
#include "algorithms/radix_sort/survey.cuh"

INLINE Bits relative_bits_at(const Arguments &arguments, Position position) {
  Key key;
  key_column(arguments).to_read(
      state().location, [&](const auto &keys) { key = get(keys, position, guard_for(arguments)); });
  return RelativeBits{}(key);
}

INLINE Bits low_bits() { return digits_below(state().route.low_digits); }

INLINE Bits bucket_at(const Arguments &arguments, Position position) {
  return relative_bits_at(arguments, position) & ~low_bits();
}

// The start of the bucket at a position. If that is a whole tile back or more, this makes a bad cut
// at the position itself. The whole block calls it, and searches in two steps.
INLINE Position cut_at(const Arguments &arguments, Position position) {
  constexpr u32 STEP = 8 * ITEMS; // Long, since each of the first probes loads a line of its own.
  static_assert(STEP <= THREADS && CAPACITY % STEP == 0);
  Span span = state().span;
  if (position >= span.end) return span.end;
  if (position == span.first || !state().route.low_digits) return position;
  Bits bucket = bucket_at(arguments, position);
  u32 limit = u32(smaller<Position>(position - span.first, CAPACITY));
  auto count_in_bucket = [&](u32 probe) {
    bool is_in_bucket =
        (bucket_at(arguments, position - smaller(probe, limit)) == bucket) & (probe <= limit);
    return __syncthreads_count(is_in_bucket);
  };
  u32 back = STEP * count_in_bucket((threadIdx.x + 1) * STEP);
  back += count_in_bucket(threadIdx.x < STEP - 1 ? back + threadIdx.x + 1 : ~0u);
  if (back < CAPACITY) return position - back;
  if (threadIdx.x == 0) latest_survey(arguments).bad_cuts.add({position, ~u64(position)});
  return position;
}

INLINE void finish_tile(const Arguments &arguments, Span span) {
  BlockSort sort = {arguments, state().location, span};
  Bits sample = relative_bits_at(arguments, span.first), last = bucket_at(arguments, span.end - 1);
  bool has_bad_end = span.length() == CAPACITY && span.end < state().own.end &&
                     bucket_at(arguments, span.end) == last;
  bool sorts = DIGITS > 2 && state().route.low_digits && !has_bad_end;
  auto prefetch_next = [&] {
    constexpr int FOR_CUT = 16; // The search for a cut starts just past a whole tile.
    prefetch_span(arguments, state().location,
                  {span.end, smaller<Position>(span.end + CAPACITY + FOR_CUT, state().own.end)});
  };
  if (sorts && span.length() >= WINDOW &&
      sort.sort_by_bins((sample & ~low_bits()) + state().base, (last | low_bits()) + state().base,
                        prefetch_next))
    return;
  prefetch_next();
  if (u32 varying = sorts ? sort.varying_digits(sample) : 0)
    sort.sort_by_digits(varying);
  else if (state().location != OUTPUT)
    sort.copy();
}

// With no `low_digits`, this only copies the span.
INLINE void finish(const Arguments &arguments) {
  Position share = (state().span.length() - 1) / gridDim.x + 1;
  Position first = state().span.first + blockIdx.x * share;
  Span own = {cut_at(arguments, first), cut_at(arguments, first + share)};
  update_state([&](State &next) { next.own = own; });
  // A tuple is stored field by field, so a search in place can read fields of two keys. With a
  // base, that mix may fall in another bucket. So all blocks find their cuts before any of them
  // writes.
  if (is_tuple<Key> && state().location != SPARE && state().base) barrier().sync();
  while (state().own.first < state().own.end) {
    Span tile = state().own;
    if (tile.length() > CAPACITY) tile.end = cut_at(arguments, tile.first + CAPACITY);
    finish_tile(arguments, tile);
    update_state([&](State &next) { next.own.first = tile.end; });
  }
}

// A span that covers every bucket with a bad cut. It is empty if there is none.
INLINE Span left_unsorted(const Arguments &arguments) {
  BitsRange cuts = latest_survey(arguments).bad_cuts;
  if (!cuts.highest) return {};
  return {cuts.lowest<Position>() - CAPACITY,
          smaller<Position>(cuts.highest + CAPACITY, state().span.end)};
}
