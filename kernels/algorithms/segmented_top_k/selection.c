#include "kernels/algorithms/segmented_top_k/selection.h"

#include "kernels/algorithms/segmented_top_k/segmented_top_k_layout.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

enum { WARP = 32, MAX_K = 4096 };

/* A block, each of whose threads holds `held` tickets of a full list. */
typedef struct ListShape {
  int threads, held;
} ListShape;

typedef struct Selection {
  ListShape select, join;
  int items, groups; /* A thread loads `items` of a tile, and bounds them in `groups`. */
} Selection;

static int power_of_two_from(int64_t least) { return power_of_two_within(2 * least - 1); }

/* A list has room for 2k tickets, and for 4k if that takes no more threads. */
static ListShape list_shape(int64_t k, int64_t min_threads, int max_held) {
  int threads = (int)max_of(power_of_two_from(divide_up(2 * k, max_held)), min_threads);
  return (ListShape){threads, (int)min_of(max_of(divide_up(4 * k, threads), 2), max_held)};
}

static int list_bytes(const Job *job, ListShape shape) {
  return (int)sizeof(ShortlistHeader) + shape.threads * shape.held * type_size(ticket_type(job));
}

/* Long segments get larger blocks, so that fewer blocks share one. If a large part of a segment is
 * wanted, one tile takes all of it and gives an exact bound. The list is then seldom pruned, so
 * fewer threads may hold it. */
static Selection choose_selection(const Job *job) {
  enum { LONG_THREADS = 256, MIN_THREAD_ITEMS = 128, HELD = 8, TILE_BYTES = 128, DENSE_SHARE = 4 };
  int ticket_bytes = type_size(ticket_type(job));
  int64_t k = job->capacity, mean = job->length / job->segment_count;
  bool is_dense = DENSE_SHARE * k >= mean;
  int max_held = is_dense && ticket_bytes <= 8 ? 2 * HELD : HELD;
  int64_t for_length = min_of(power_of_two_within(mean / MIN_THREAD_ITEMS), LONG_THREADS);
  ListShape select = list_shape(k, max_of(for_length, WARP), max_held);
  int tile_bytes = is_dense || select.threads == WARP ? 2 * TILE_BYTES : TILE_BYTES;
  int items =
      (int)min_of(tile_bytes / ticket_bytes, power_of_two_from(divide_up(mean, select.threads)));
  return (Selection){select, list_shape(k, LONG_THREADS, HELD), items,
                     is_dense ? items : (int)min_of(select.held, items)};
}

bool selection_fits(const Job *job) {
  if (sort_key_bytes(job->operands[IN].items->type) > MAX_TICKET_KEY_BYTES || job->capacity > MAX_K)
    return false;
  Selection selection = choose_selection(job);
  return max_of(list_bytes(job, selection.select), list_bytes(job, selection.join)) <=
         job->engine->device->info.shared_per_block;
}

static void declare_selection(Program *program, Selection selection) {
  program->thread_items += selection.items;
  program_constant(program, "THREADS", selection.select.threads);
  program_constant(program, "HELD", selection.select.held);
  program_constant(program, "ITEMS", selection.items);
  program_constant(program, "GROUPS", selection.groups);
  program_constant(program, "JOIN_THREADS", selection.join.threads);
  program_constant(program, "JOIN_HELD", selection.join.held);
}

/* Blocks take whole segments if those have one length and are enough to fill the device. Otherwise
 * there are as many blocks as run at once, unless their shares would be short next to k. A
 * segment's end costs about as much as two tiles. */
void plan_selection_in_segments(Plan *plan, const Job *job) {
  enum { MIN_SHARE_OF_K = 16, MAX_WAVES = 32 };
  const DeviceInfo *info = &job->engine->device->info;
  Selection selection = choose_selection(job);
  int threads = selection.select.threads, shared_bytes = list_bytes(job, selection.select);
  int64_t blocks_per_sm = tiling_resident_blocks(info, RESIDENT_THREADS / threads, shared_bytes);
  int64_t resident = info->sm_count * blocks_per_sm, count = job->segment_count;
  int64_t row_length = job->operands[SEGMENTS].word.integer, k = job->capacity;
  int64_t weight = 2 * (int64_t)threads * selection.items, steps = job->length + weight * count;
  bool cuts_segments = row_length == 0 || count < resident / 2;
  int64_t share = cuts_segments ? max_of(divide_up(steps, resident), weight + MIN_SHARE_OF_K * k)
                                : divide_up(count, MAX_WAVES * resident) * (row_length + weight);
  int64_t blocks = divide_up(steps, share);
  int64_t saved_bytes = cuts_segments ? 2 * blocks * k * type_size(ticket_type(job)) : 0;

  Program *program = plan_program(plan, job, "segmented_top_k");
  declare_tickets(program, job);
  declare_selection(program, selection);
  program_constant(program, "BLOCKS_PER_SM", (int)blocks_per_sm);
  program_integer(program, "is_sorted", job->operands[SORTED].word.integer);
  program_integer(program, "weight", weight);
  program_integer(program, "share", share);
  program_pointer(program, "void *", "saved", plan_scratch(plan, saved_bytes));
  plan_launch(plan, program, "select_parts", (Launch){blocks, threads, shared_bytes, LAUNCH_PLAIN});
  if (!cuts_segments || blocks == 1) return;
  plan_launch(plan, program, "join_parts",
              (Launch){blocks, selection.join.threads, list_bytes(job, selection.join),
                       LAUNCH_OVERLAPPING});
}
