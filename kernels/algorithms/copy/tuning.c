#include "kernels/algorithms/copy/tuning.h"

#include "kernels/device/prefetch_layout.h"
#include "kernels/support/integers.h"

enum { WIDE_BYTES = 16 };

/* The most bytes that a thread loads for one tile. */
enum { THREAD_BYTES = 64 };

/* The bytes for each SM by which a prefetch leads. */
enum { SHORT_LEAD = 2 * 1024, LONG_LEAD = 10 * 1024 };

typedef struct Copy {
  const Iterator *in, *out;
  int64_t item_bytes; /* What a thread holds for one item. */
  int vector_items;
  int64_t read_bytes, written_bytes; /* The traffic of one vector. */
  bool is_large, can_fault;
} Copy;

/* A thread holds no items for long, so a vector may be larger than tiling_for_sizes allows. */
static Copy describe(const DeviceInfo *info, const Iterator *in, const Iterator *out,
                     int64_t length) {
  enum { MAX_VECTOR_BYTES = 128 };
  int64_t widest = max_of(iterator_widest(in), iterator_widest(out));
  int64_t size = max_of(iterator_loaded_size(in), tiling_held_size(out));
  int items = tiling_vector_items(widest, size, MAX_VECTOR_BYTES);
  return (Copy){.in = in,
                .out = out,
                .item_bytes = size,
                .vector_items = items,
                .read_bytes = items * tiling_prefetched_size(in),
                .written_bytes = (int64_t)items * iterator_stored_size(out),
                .is_large = tiling_is_large(info, length, (int)size),
                .can_fault = iterator_can_fault(in) || iterator_can_fault(out)};
}

/* Whether the GPU can prefetch, and few loads in flight keep its memory busy, as on an H100. An
 * H200's memory is faster for each SM, and loses up to 5% if blocks prefetch for later ones. */
static bool is_easily_saturated(const DeviceInfo *info) {
  const double MAX_BANDWIDTH_PER_SM = 30e9;
  return info->architecture >= 90 && info->peak_bandwidth < MAX_BANDWIDTH_PER_SM * info->sm_count;
}

static int64_t traffic(const Copy *copy) { return copy->read_bytes + copy->written_bytes; }

/* Whether the input is read in order, and a vector takes little work for its traffic. */
static bool is_bound_by_memory(const Copy *copy) {
  enum { COST_PER_BYTE = 6 };
  int64_t cost = (iterator_cost(copy->in) + iterator_cost(copy->out)) * copy->vector_items;
  return copy->read_bytes > 0 && cost <= COST_PER_BYTE * traffic(copy) &&
         iterator_max_step(copy->in) <= MAX_PREFETCHED_STEP &&
         !iterator_reads_in_function(copy->in);
}

/* A prefetch keeps reads flowing while the memory also serves many writes. It only gets in the way
 * of a copy that mostly reads, or that has no wide accesses. */
static bool gains_by_prefetching(const Copy *copy) {
  return copy->read_bytes > 0 && copy->read_bytes < 3 * copy->written_bytes &&
         max_of(copy->read_bytes, copy->written_bytes) >= WIDE_BYTES;
}

static int64_t lead_in_tiles(const DeviceInfo *info, const Copy *copy, Tiling tiling, int bytes) {
  return tiling_lead(tiling, info, bytes, tiling_prefetched_size(copy->in));
}

static Tiling with_thread_items(const Copy *copy, int threads, int64_t items) {
  enum { MAX_VECTORS = 32 }; /* The bits of a VectorMask (kernels/device/thread_tile.cuh). */
  int vectors = (int)min_of(max_of(items / copy->vector_items, 1), MAX_VECTORS);
  return tiling_fit_inlining((Tiling){threads, copy->vector_items, vectors}, copy->in);
}

/* Whether a vector takes little work, and fills a wide load and a wide store. */
static bool is_wide_and_cheap(const Copy *copy) {
  return iterator_cost(copy->in) <= CHEAP_COST && !iterator_has_table(copy->in) &&
         !copy->can_fault && copy->written_bytes >= WIDE_BYTES &&
         copy->vector_items * iterator_loaded_size(copy->in) >= WIDE_BYTES;
}

/* A thread that preloads a function's reads first tests their bounds and alignment. It takes two
 * vectors to pay for that, unless one already holds THREAD_BYTES. */
static int min_items(const Copy *copy) {
  int loaded = iterator_loaded_size(copy->in);
  bool preloads = loaded > iterator_stored_size(copy->in);
  return copy->vector_items * (preloads && copy->vector_items * loaded < THREAD_BYTES ? 2 : 1);
}

/* The tiling for any GPU. A thread takes one vector if the input is small, if it is cheap and loads
 * nothing, or if vectors are wide and cheap. Otherwise it loads up to `thread_bytes`, to pay for
 * its own start. A block has fewer threads if they mostly wait for loads, since the memory serves
 * small tiles best. A block that fills a byte table takes enough items to pay for that, and more if
 * the table is slow to fill. */
static Tiling choose_tiling(const Copy *copy, int thread_bytes) {
  enum { THREADS = 256, MAX_ITEMS = 16, TABLE_BYTES = 32 };
  const Iterator *in = copy->in;
  int64_t size = copy->item_bytes;
  int loaded = iterator_loaded_size(in), max_items = size == 1 ? 2 * MAX_ITEMS : MAX_ITEMS;
  if (loaded == 0 && iterator_cost(in) <= CHEAP_COST && !iterator_can_fault(in))
    return with_thread_items(copy, THREADS, size == 1 ? max_items : 1);
  if ((in->part_count == 0 && loaded == size) || is_wide_and_cheap(copy) || !copy->is_large)
    return with_thread_items(copy, THREADS, 1);
  /* A thread holds all its results if a function makes reads of its own (copy_device.cuh). */
  if (iterator_reads_in_function(in) && !iterator_has_table(in))
    return with_thread_items(copy, THREADS / 2, min_of(thread_bytes / size, max_items));
  if (!iterator_has_table(in))
    return with_thread_items(
        copy, iterator_cost(in) <= CHEAP_COST ? THREADS / 2 : THREADS,
        max_of(min_of(thread_bytes / max_of(loaded, 1), max_items), min_items(copy)));
  bool is_cheap = iterator_is_tabulated(in) && in->closure->function->input_count == 0 &&
                  in->closure->function->cost <= CHEAP_COST && size <= 2;
  return with_thread_items(copy, THREADS,
                           (is_cheap ? TABLE_BYTES : 2 * TABLE_BYTES) / min_of(size, 4));
}

/* The memory is fastest when the accesses in flight lie close together. So a thread takes one
 * vector, and an SM holds two of the largest blocks. The prefetch adds just enough reads to keep
 * the memory busy. */
static CopyTuning tune_for_locality(const DeviceInfo *info, const Copy *copy) {
  Tiling tiling = {power_of_two_within(info->threads_per_sm / 2), copy->vector_items, 1};
  int lead = traffic(copy) >= 3L * WIDE_BYTES ? SHORT_LEAD : LONG_LEAD;
  return (CopyTuning){tiling, true, info->threads_per_sm / tiling.threads,
                      lead_in_tiles(info, copy, tiling, lead)};
}

/* Whether a thread fits in the 32 registers that tune_for_locality leaves it. Reporting a fault
 * takes more, and so does a large vector. */
static bool needs_few_registers(const Copy *copy) {
  return !copy->can_fault && traffic(copy) < THREAD_BYTES;
}

/* The prefetch keeps reads in flight, so a thread loads only half of THREAD_BYTES, unless that is
 * fewer than two vectors. */
static CopyTuning tune_with_prefetch(const DeviceInfo *info, const Copy *copy) {
  Tiling tiling =
      choose_tiling(copy, copy->read_bytes > WIDE_BYTES ? THREAD_BYTES : THREAD_BYTES / 2);
  return (CopyTuning){tiling, true, 0, lead_in_tiles(info, copy, tiling, SHORT_LEAD)};
}

/* A copy that mostly reads does not prefetch. It keeps its accesses close together with large
 * blocks, in which a thread loads about half of THREAD_BYTES. */
static CopyTuning tune_for_reading(const Copy *copy) {
  enum { THREADS = 512 };
  int vectors = power_of_two_within(divide_up(THREAD_BYTES / 2, copy->read_bytes));
  return (CopyTuning){with_thread_items(copy, THREADS, (int64_t)vectors * copy->vector_items), true,
                      0, 0};
}

CopyTuning copy_tuning(const DeviceInfo *info, const Iterator *in, const Iterator *out,
                       int64_t length) {
  Copy copy = describe(info, in, out, length);
  if (copy.is_large && is_easily_saturated(info)) {
    bool is_bound = is_bound_by_memory(&copy);
    if (gains_by_prefetching(&copy))
      return is_bound && needs_few_registers(&copy) ? tune_for_locality(info, &copy)
                                                    : tune_with_prefetch(info, &copy);
    if (is_bound && copy.read_bytes > copy.written_bytes) return tune_for_reading(&copy);
  }
  return (CopyTuning){choose_tiling(&copy, THREAD_BYTES), copy.is_large, 0, 0};
}
