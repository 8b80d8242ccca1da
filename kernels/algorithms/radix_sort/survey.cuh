// The survey reads the keys once. It makes a histogram of every digit, and finds the keys' range
// and whether they are sorted already.
#pragma once

#include "algorithms/radix_sort/shared.cuh"
#include "device/tiling.cuh"

// What a survey finds, in global memory. All of it starts at zero.
struct Survey {
  BitsRange range;    // Of the keys, if HAS_RANGE.
  BitsRange bad_cuts; // Of positions, which finish.cuh records.
  u32 is_unsorted;
  u32 tiles_claimed[DIGITS]; // By the pass over each digit.
  alignas(SURVEY_HEADER_BYTES) Position histograms[DIGITS][RADIX];
};
static_assert(sizeof(Survey) == SURVEY_HEADER_BYTES + sizeof(Position) * DIGITS * RADIX);

// Surveys use two Survey structs in turn, since a slow block may still be reading the previous one.
INLINE Survey &latest_survey(const Arguments &arguments) {
  return ((Survey *)arguments.surveys)[state().surveys % 2];
}

constexpr bool HAS_RANGE = DIGITS <= 8;

using ReadingTile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using ReadingOwn = ReadingTile::BlockStriped;

// Calls `use(iterator, own, keys)` for each thread tile of the span's keys, with wide loads. The
// caller is block number `block` of the `blocks` that share the span.
template <class Use>
INLINE void read_keys(const Arguments &arguments, u32 block, u32 blocks, Use use) {
  Span span = state().span;
  i64 step = smaller<i64>(arguments.tile_items, ReadingTile::ITEMS);
  key_column(arguments).to_read(state().location == INPUT ? INPUT : OUTPUT, [&](const auto &from) {
    for (i64 first = span.first + block * step; first < span.end; first += blocks * step) {
      auto own = ReadingTile::block_striped(first, smaller<i64>(first + step, span.end));
      use(from, own, get_tile(from, own, guard_for(arguments)));
    }
  });
}

// A block's histograms. On a long input each counter has several copies, in neighbouring banks, so
// that a warp's atomics conflict less.
struct BlockHistograms {
  static constexpr int ROOM = WORK_WORDS / (DIGITS * RADIX);
  static constexpr int MAX_COPIES = ROOM >= 32   ? 32
                                    : ROOM >= 16 ? 16
                                    : ROOM >= 8  ? 8
                                    : ROOM >= 4  ? 4
                                                 : 1;
  int copies;

  INLINE u32 *of(int place) const { return shared().words + place * RADIX * MAX_COPIES; }

  INLINE void clear() const {
    for (int place = 0; place < DIGITS; place++) clear_words(of(place), RADIX * copies);
  }

  INLINE void count(Bits bits) const {
#pragma unroll
    for (int place = 0; place < DIGITS; place++)
      atomicAdd(of(place) + byte_of(bits, place) * copies + (threadIdx.x & (copies - 1)), 1u);
  }

  INLINE void add_to(Survey &survey) const {
#pragma unroll 1
    for (int i = threadIdx.x; i < DIGITS * RADIX; i += THREADS) {
      u32 count = 0, *counters = of(i / RADIX) + i % RADIX * copies;
#pragma unroll 1
      for (int c = 0; c < copies; c++) count += counters[(c + i) & (copies - 1)];
      if (count) add_relaxed(&survey.histograms[i / RADIX][i % RADIX], Position(count));
    }
  }
};

// Whether any of a thread's keys comes before the one on its left.
template <class From, class Keys>
INLINE bool has_descent(const Arguments &arguments, const From &from, ReadingOwn own,
                        const Keys &keys) {
  bool descends = false;
  FOR_EACH_VECTOR(v, ReadingOwn) {
    if (!own.has(v, 0)) break;
    Bits left = bits_of(get(from, larger<i64>(own.position(v, 0) - 1, 0), guard_for(arguments)));
#pragma unroll
    for (int k = 0; k < VECTOR_ITEMS; k++) {
      Bits bits = bits_of(keys.at(v, k));
      descends |= own.has(v, k) && bits < left, left = bits;
    }
  }
  return descends;
}

// The grid must pass a barrier before it reads the survey.
static OUTLINED void take_survey(const Arguments &arguments) {
  clear_with_grid((uint4 *)&latest_survey(arguments), sizeof(Survey) / 16);
  barrier().arrive();
  Span span = state().span;
  Bits base = state().base;
  Header &header = shared().header;
  BlockHistograms histograms = {
      span.length() / gridDim.x > 4 * CAPACITY ? BlockHistograms::MAX_COPIES : 1};
  histograms.clear();
  if (threadIdx.x == 0) header.range = {};
  __syncthreads();

  Bits lowest_bits = ~Bits(0), highest_bits = 0;
  bool is_unsorted = false;
  read_keys(arguments, blockIdx.x, gridDim.x,
            [&](const auto &from, ReadingOwn own, const auto &keys) {
              if (!is_unsorted) is_unsorted = has_descent(arguments, from, own, keys);
              FOR_EACH_ITEM(v, k, ReadingOwn) {
                if (!own.has(v, k)) return;
                Bits bits = bits_of(keys.at(v, k));
                lowest_bits = smaller(lowest_bits, bits), highest_bits = larger(highest_bits, bits);
                histograms.count(bits - base);
              }
            });
  if constexpr (HAS_RANGE) header.range.add_from_warp(lowest_bits, highest_bits);
  is_unsorted = __syncthreads_or(is_unsorted);

  barrier().wait();
  Survey &survey = latest_survey(arguments);
  histograms.add_to(survey);
  if (threadIdx.x > 0) return;
  if (is_unsorted) store_relaxed(&survey.is_unsorted, 1u);
  survey.range.add(header.range);
}
