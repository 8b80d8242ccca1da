// A stable radix sort in one cooperative launch, which chooses its phases from the keys:
//
//   survey.cuh    Makes a histogram of every digit. Keys that are in order are then only copied.
//   counting.cuh  Writes integers with no values from their counts, if their range is small.
//   route.cuh     Chooses the passes: one for each digit that varies, or only for the high digits
//                 that cut the keys into buckets of a tile or less.
//   pass.cuh      Makes each of those passes, from the lowest digit up, as CUB's onesweep does.
//   finish.cuh    Sorts the buckets in shared memory, if the passes have left the low digits out.
//
// A digit is a byte of a key's bits (device/key_bits.cuh). Its place is 0 for the lowest byte.
//
// It is fast because it skips passes: 2^28 random keys of any width take three and a half trips
// through memory. With one launch, a phase that is not needed costs nothing, and the host never has
// to see the survey. The survey and the counting are not inlined, so that NVRTC can optimize them
// on other cores. The finish is, since it would otherwise be up to 7% slower.
#include "algorithms/radix_sort/counting.cuh"
#include "algorithms/radix_sort/finish.cuh"
#include "algorithms/radix_sort/pass.cuh"
#include "algorithms/radix_sort/route.cuh"

template <class Integer = Key>
INLINE void sort_by_counting(const Arguments &arguments, Bits lowest, Bits range) {
  if constexpr (CAN_COUNT) CountingSort<Integer>{arguments, lowest, int(range / RADIX) + 1}.run();
}

static OUTLINED void count_narrow_range(const Arguments &arguments, Bits lowest, Bits range) {
  sort_by_counting(arguments, lowest, range);
}

// Surveys the span and sets its route. Returns false if it has sorted the keys by counting.
//
// A narrow range that crosses a round number, as around zero, makes high digits vary. The keys are
// then surveyed again, with the lowest as their base.
INLINE bool find_route(const Arguments &arguments) {
  for (Bits base = 0;;) {
    update_state([&](State &next) { next.base = base, next.surveys++, next.passes_made = 0; });
    take_survey(arguments);
    i64 tiles = (state().span.length() - 1) / Position(arguments.tile_items) + 1;
    clear_with_grid((uint4 *)arguments.statuses, tiles * RADIX * sizeof(Position) / 16);
    barrier().sync();

    const Survey &survey = latest_survey(arguments);
    bool is_unsorted = survey.is_unsorted;
    Bits lowest = survey.range.lowest<Bits>(), range = Bits(survey.range.highest) - lowest;
    summarize_digits(survey);
    update_state([&](State &next) {
      next.route = is_unsorted ? choose_route(next.span.length(), next.is_first_try) : Route{};
    });
    if (CAN_COUNT && is_unsorted && state().is_first_try && range < MAX_COUNTED_VALUES)
      return count_narrow_range(arguments, lowest, range), false;
    bool has_needless_digits = state().route.passes >> (bit_length(range) + 7) / 8;
    if (!HAS_RANGE || state().base || !lowest || !has_needless_digits) return true;
    base = lowest;
  }
}

INLINE bool needs_finish() { return state().route.low_digits || state().location != OUTPUT; }

// The outer loop runs a second time if some buckets turned out larger than a tile. That second try
// sorts only the span that covers them, and by passes alone.
KERNEL(THREADS, BLOCKS_PER_SM) radix_sort(ARGUMENTS) {
  update_state([&](State &first) {
    Span all = {0, Position(arguments.length)};
    first = {begin_grid_barrier(arguments), 0, all, arguments.in_place ? OUTPUT : INPUT, 0, true};
  });
  if (ALWAYS_COUNTS) return sort_by_counting(arguments, 0, MAX_KEY_BITS<Key>);
  while (state().span.first < state().span.end) {
    if (!find_route(arguments)) return;
    while (passes_left()) {
      make_pass(arguments, latest_survey(arguments).histograms[pass_digit().place]);
      if (passes_left() || needs_finish()) barrier().sync();
    }
    if (needs_finish()) finish(arguments);
    // After a single pass the buckets' sizes were known, not estimated.
    if (!state().route.low_digits || __popc(state().route.passes) <= 1) return;
    barrier().sync();
    update_state([&](State &next) {
      next.span = left_unsorted(arguments), next.location = OUTPUT, next.is_first_try = false;
    });
  }
}
