#include "kernels/algorithms/radix_sort/radix_sort.h"

#include "kernels/algorithms/radix_sort/radix_layout.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

/* Up to this length a position fits in a status of 32 bits, even with a tile's count added. */
enum { MAX_SHORT_LENGTH = (1 << 30) - (1 << 15) };

enum { MIN_TILE_ITEMS = 1024 };

bool radix_sort_fits(const Sort *sort) {
  enum { MAX_VALUE_BYTES = 32 };
  const SortColumn *values = &sort->values;
  return sort_key_bytes(sort->keys.in->type) <= MAX_KEY_BYTES &&
         (!values->in ||
          max_of(type_size(values->in->type), type_size(values->out->type)) <= MAX_VALUE_BYTES);
}

/* Whether items with equal keys can be told apart. Floats can be zeros of either sign, and NaNs. */
static bool ties_matter(const Sort *sort) {
  Type key = sort->keys.in->type;
  for (int i = 0; i < key.count; i++)
    if (!scalar_is_integer(key.fields[i])) return true;
  return sort->values.in;
}

/* Whether the keys could be written from their counts, should their range be small. */
static bool can_count(const Sort *sort) {
  return !ties_matter(sort) && !sort->keys.in->type.tuple && type_size(sort->keys.in->type) <= 8;
}

static bool always_counts(const Sort *sort) {
  return can_count(sort) && type_size(sort->keys.in->type) <= 2;
}

typedef struct Tuning {
  int threads, items, blocks_per_sm, shared_bytes;
} Tuning;

/* An SM runs 768 threads, which leaves each of them the registers for its items.
 *
 * Integers with no values are faster in two blocks, of which one computes while the other waits.
 * Other sorts are faster in one block, with fewer tiles to look back over. So is a long input of
 * integers of 8 bytes or more: its passes wait for memory, and a larger tile writes longer runs.
 *
 * A counting sort holds no items, so it gets the largest block, and counters for half of the
 * possible keys. */
static Tuning choose_tuning(const DeviceInfo *info, const Sort *sort) {
  enum { SM_THREADS = 768, MAX_THREADS = 1024, THREAD_BYTES = 144, MAX_ITEMS = 32 };
  enum { AMPLE_SHARED = 160 * 1024, PADDING = 128, LONG_ITEMS_PER_SM = 256 * 1024 };
  bool is_ample = info->shared_per_sm >= AMPLE_SHARED;
  if (always_counts(sort)) {
    int threads = is_ample ? MAX_THREADS : MAX_THREADS / 2;
    int counter_bytes = type_size(sort->keys.in->type) == 1 ? 0 : MAX_COUNTED_VALUES / 2 * 4;
    int64_t bytes = max_of((int64_t)threads * (COUNTER_BYTES_PER_THREAD + 8), counter_bytes);
    return (Tuning){threads, 1, 1, (int)min_of(RADIX_HEADER_BYTES + bytes, info->shared_per_block)};
  }
  int held = sort_register_bytes(sort->keys.in, sort->values.out);
  int staged = type_size(sort->keys.in->type) + (ties_matter(sort) ? (int)sizeof(uint16_t) : 0);
  if (sort->values.in) staged += type_size(sort->values.out->type);

  bool is_bound_by_memory =
      held >= 8 && sort->job->length >= (int64_t)info->sm_count * LONG_ITEMS_PER_SM;
  int blocks = is_ample && !ties_matter(sort) && !is_bound_by_memory ? 2 : 1;
  int threads = is_ample ? SM_THREADS / blocks : SM_THREADS / 2;
  int room = (int)min_of(info->shared_per_sm / blocks - SHARED_RESERVED, info->shared_per_block);
  int fixed = RADIX_HEADER_BYTES + threads * COUNTER_BYTES_PER_THREAD + PADDING;
  int64_t items = min_of(min_of(THREAD_BYTES / held, MAX_ITEMS), (room - fixed) / threads / staged);
  items = max_of(items, 1);
  return (Tuning){threads, (int)items, blocks, fixed + threads * (int)items * staged};
}

/* A short input takes one block on each SM, since a barrier's time grows with the blocks. */
static int64_t max_blocks(int64_t sms, Tuning tuning, int64_t length) {
  bool is_short = length <= sms * tuning.threads * tuning.items;
  return sms * (is_short ? 1 : tuning.blocks_per_sm);
}

/* The largest tiles of which every block gets the same number. */
static int64_t even_tile_items(int64_t length, int64_t blocks, int64_t capacity) {
  enum { ALIGNMENT = 128 };
  int64_t tiles = divide_up(length, blocks * capacity) * blocks;
  int64_t items = round_up(divide_up(length, tiles), ALIGNMENT);
  return min_of(max_of(items, MIN_TILE_ITEMS), capacity);
}

static void declare_scratch(Plan *plan, Program *program, const Sort *sort, int64_t tiles) {
  Type key = sort->keys.in->type;
  int64_t length = sort->job->length, moved = always_counts(sort) ? 0 : length;
  int64_t histogram =
      RADIX * (int64_t)(length > MAX_SHORT_LENGTH ? sizeof(uint64_t) : sizeof(uint32_t));
  const struct {
    const char *name;
    int64_t bytes;
  } parts[] = {
      {"spare_keys", moved * type_size(key)},
      {"spare_values", sort->values.in ? moved * type_size(sort->values.out->type) : 0},
      {"surveys", 2 * (SURVEY_HEADER_BYTES + sort_key_bytes(key) * histogram)},
      {"statuses", moved ? tiles * histogram : 0},
      {"counts", can_count(sort) ? (RADIX + 1) * histogram : 0},
  };
  for (int i = 0; i < COUNT_OF(parts); i++)
    program_pointer(program, "void *", parts[i].name, plan_scratch(plan, parts[i].bytes));
}

void plan_radix_sort(Plan *plan, const Sort *sort) {
  enum { READ_BYTES = 32, MAX_CHUNK_BYTES = 256 * 1024 };
  const SortColumn *keys = &sort->keys, *values = &sort->values;
  Tuning tuning = choose_tuning(&sort->job->engine->device->info, sort);
  Tiling reading =
      tiling_choose(tuning.threads, READ_BYTES, (const Iterator *[]){keys->in, keys->out, NULL});
  int64_t length = sort->job->length;
  int64_t blocks = max_blocks(plan_cooperating_sms(plan), tuning, length);
  int64_t tile_items = even_tile_items(
      length, blocks, always_counts(sort) ? tiling_items(reading) : tuning.threads * tuning.items);
  int64_t tiles = divide_up(length, tile_items);
  if (!always_counts(sort)) blocks = min_of(blocks, tiles);
  int64_t chunk_items = max_of(length / blocks + 1, MIN_TILE_ITEMS);

  Program *program = plan_sort_program(plan, sort, "algorithms/radix_sort", "radix_sort");
  DECLARE_TILING(program, "", reading);
  program->thread_items += 2 * tuning.items;
  program->splits_compile = !always_counts(sort);
  program_constant(program, "ITEMS", tuning.items);
  program_constant(program, "BLOCKS_PER_SM", tuning.blocks_per_sm);
  program_constant(program, "SHARED_BYTES", tuning.shared_bytes);
  program_constant(program, "IS_LONG", length > MAX_SHORT_LENGTH);
  program_constant(program, "TIES_MATTER", ties_matter(sort));
  program_constant(program, "CAN_COUNT", can_count(sort));
  program_constant(program, "ALWAYS_COUNTS", always_counts(sort));
  program_integer(program, "in_place", keys->is_in_place && (!values->in || values->is_in_place));
  program_integer(program, "overlaps", keys->is_in_place || values->is_in_place);
  program_integer(program, "tile_items", tile_items);
  program_integer(program, "chunk_items",
                  min_of(chunk_items, MAX_CHUNK_BYTES / type_size(keys->in->type)));
  program_integer(program, "skew", iterator_skew(keys->out));
  program_grid_barrier(plan, program);
  declare_scratch(plan, program, sort, tiles);
  plan_launch(plan, program, "radix_sort",
              (Launch){blocks, tuning.threads, tuning.shared_bytes, LAUNCH_COOPERATIVE});
}
