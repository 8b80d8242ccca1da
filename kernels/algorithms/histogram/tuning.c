#include "kernels/algorithms/histogram/tuning.h"

#include "kernels/support/integers.h"

#include <math.h>

/* There is one block for each SM, so that it has all of the SM's shared memory. */
enum { THREADS = 1024 };

enum { BYTE_COUNTERS = 256 * 32, MAX_SLOT_BITS = 14, MAX_TREE_BYTES = 16 * 1024 };

/* The most shared memory that an input's byte tables take (kernels/device/byte_table.cuh). */
enum { MAX_BYTE_TABLES_BYTES = 20 * 1024 };

/* Reading the input this many times takes about as long as counting it in global memory. */
enum { MAX_PARTS = 12 };

/* Each group adds a whole histogram to the result. With few items for each bin that outweighs the
 * counting, so there are fewer groups, each with more parts. The two costs balance where the number
 * of groups is the square root of ITEM_TO_BIN_COST * items / bins. */
static int64_t parts_for_speed(const Job *job, int sms) {
  enum { ITEM_TO_BIN_COST = 32, MIN_PART_BINS = 4096, MAX_CHOSEN_PARTS = 4 };
  double groups = sqrt(ITEM_TO_BIN_COST * (double)job->length / (double)job->bins);
  int64_t parts = min_of(sms / max_of((int64_t)groups, 1), job->bins / MIN_PART_BINS);
  return min_of(parts, MAX_CHOSEN_PARTS);
}

/* `room` is the words of shared memory that the counters may take. A part is whole sectors of the
 * histogram, and is followed by the spare counter, in a chunk of 16 bytes. */
static void choose_counters(HistogramTuning *tuning, const Job *job, int sms, int room) {
  enum { SECTOR_BINS = 8, SPARE_WORDS = 4 };
  int64_t parts = divide_up(job->bins, room - SECTOR_BINS - SPARE_WORDS);
  if (parts <= min_of(MAX_PARTS, sms)) {
    tuning->parts = max_of(parts, parts_for_speed(job, sms));
    tuning->part_bins = round_up(divide_up(job->bins, tuning->parts), SECTOR_BINS);
    tuning->counter_words = (int)tuning->part_bins + SPARE_WORDS;
    return;
  }
  tuning->slot_bits = MAX_SLOT_BITS;
  while (2 << tuning->slot_bits > room) tuning->slot_bits--;
  tuning->counter_words = 2 << tuning->slot_bits;
}

/* A small input gets tiles that are small enough to occupy every SM. Blocks that share their tiles
 * load more items for each that they count, so they need more loads in flight. */
static Tiling choose_tiling(const Iterator *in, int64_t group_items, int64_t parts) {
  enum { MIN_THREAD_BYTES = 16, MAX_THREAD_BYTES = 64 };
  int64_t bytes = group_items * tiling_lazy_size(iterator_loaded_size(in), in->type) / THREADS;
  bytes = min_of(max_of(2 * bytes, MIN_THREAD_BYTES), min_of(parts, 2) * MAX_THREAD_BYTES);
  return tiling_for_reading(THREADS, power_of_two_within(bytes), in);
}

/* The blocks' additions to the histogram contend, so rounds are longer where there are more blocks.
 * SampledCounters get every SM however short the input, since there are many bins to clear. */
static void share_tiles(HistogramTuning *tuning, const Job *job, int sms) {
  enum { ROUND_ITEMS_PER_SM = 1 << 16, ITEMS_PER_SAMPLE = 32, MIN_SAMPLES = 4, MAX_SAMPLES = 32 };
  int64_t groups = sms / tuning->parts, group_items = job->length / groups;
  Tiling tiling = choose_tiling(job->operands[0].items, group_items, tuning->parts);
  tuning->tiling = tiling;
  tuning->groups = tuning->slot_bits ? groups : min_of(groups, tiling_count(tiling, job->length));
  tuning->round_tiles = divide_up((int64_t)sms * ROUND_ITEMS_PER_SM, tiling_items(tiling));
  tuning->samples =
      min_of(max_of(group_items / THREADS / ITEMS_PER_SAMPLE, MIN_SAMPLES), MAX_SAMPLES);
}

HistogramTuning histogram_tuning(const Plan *plan, const Job *job, bool has_edges) {
  const Iterator *in = job->operands[0].items;
  int sms = plan_cooperating_sms(plan), tree_bytes = 0;
  HistogramTuning tuning = {.parts = 1, .counter_words = BYTE_COUNTERS};
  if (type_size(in->type) > 1) {
    if (has_edges) tree_bytes = (int)max_of(type_size(job->common), sizeof(int32_t));
    while (has_edges && 1 << tuning.levels < job->bins && tree_bytes < MAX_TREE_BYTES)
      tuning.levels++, tree_bytes *= 2;
    int room = job->engine->device->info.shared_per_block - tree_bytes -
               (iterator_has_table(in) ? MAX_BYTE_TABLES_BYTES : 0);
    choose_counters(&tuning, job, sms, room / (int)sizeof(uint32_t));
  }
  tuning.shared_bytes = tuning.counter_words * (int)sizeof(uint32_t) + tree_bytes;
  share_tiles(&tuning, job, sms);
  return tuning;
}
