#include "kernels/runtime/tiling.h"

#include "kernels/device/prefetch_layout.h"
#include "kernels/support/integers.h"

#include <stdlib.h>

enum { ACCESS_BYTES = 16, MAX_VECTOR_BYTES = 64, MAX_VECTORS = 16 };

int tiling_held_size(const Iterator *iterator) {
  return (int)max_of(iterator_loaded_size(iterator), type_size(iterator->type));
}

int tiling_vector_items(int64_t widest, int64_t item_bytes, int max_vector_bytes) {
  return power_of_two_within(min_of(ACCESS_BYTES / widest, max_vector_bytes / item_bytes));
}

Tiling tiling_for_sizes(int threads, int thread_bytes, int64_t widest, int64_t item_bytes) {
  int items = tiling_vector_items(widest, item_bytes, MAX_VECTOR_BYTES);
  int64_t vector_bytes = items * item_bytes;
  int64_t vectors = (thread_bytes + vector_bytes / 3) / vector_bytes;
  return (Tiling){threads, items, (int)min_of(max_of(vectors, 1), MAX_VECTORS)};
}

Tiling tiling_choose(int threads, int thread_bytes, const Iterator *const *iterators) {
  int64_t widest = 1, held = 1;
  for (; *iterators; iterators++) {
    widest = max_of(widest, iterator_widest(*iterators));
    held = max_of(held, tiling_held_size(*iterators));
  }
  return tiling_for_sizes(threads, thread_bytes, widest, held);
}

/* An item that loads little or nothing still counts for its fields. A thread would otherwise get so
 * many items that their unrolled code took seconds to compile. */
int tiling_lazy_size(int loaded_bytes, Type item) {
  enum { COMPUTED_ITEM_BYTES = 4 };
  return loaded_bytes > 0 ? (int)max_of(loaded_bytes, item.count / 2)
                          : COMPUTED_ITEM_BYTES * item.count;
}

Tiling tiling_fit_inlining(Tiling tiling, const Iterator *in) {
  int64_t vector_cost = max_of(iterator_cost(in), 1) * tiling.vector_items;
  tiling.vectors = (int)max_of(min_of(tiling.vectors, MAX_COST_OF_COPIES / vector_cost), 1);
  return tiling;
}

Tiling tiling_for_reading(int threads, int thread_bytes, const Iterator *in) {
  int size = tiling_lazy_size(iterator_loaded_size(in), in->type);
  return tiling_fit_inlining(tiling_for_sizes(threads, thread_bytes, iterator_widest(in), size),
                             in);
}

Tiling tiling_fit_totals(Tiling tiling, Type total) {
  enum { MAX_TOTAL_BYTES = 64 };
  tiling.vectors = (int)min_of(tiling.vectors, max_of(MAX_TOTAL_BYTES / type_size(total), 1));
  return tiling;
}

Tiling tiling_with_head_mask(Tiling tiling, int max_items) {
  int64_t items = min_of(max_of(max_items, 1), MAX_HEAD_MASK_ITEMS);
  tiling.vector_items = power_of_two_within(min_of(tiling.vector_items, items));
  tiling.vectors = (int)min_of(tiling.vectors, items / tiling.vector_items);
  return tiling;
}

Tiling tiling_for_keyed(const DeviceInfo *info, const Iterator *keys, const Iterator *values,
                        const Iterator *out, Type total) {
  enum { THREADS = 256 };
  int held = tiling_held_size(keys) + tiling_held_size(values);
  int64_t widest = max_of(iterator_widest(keys),
                          max_of(iterator_widest(values), out ? iterator_widest(out) : 1));
  Tiling tiling =
      tiling_for_sizes(THREADS, tiling_is_large(info, keys->length, held) ? 160 : 64, widest, held);
  return tiling_with_head_mask(tiling_fit_totals(tiling, total), MAX_HEAD_MASK_ITEMS);
}

bool tiling_is_large(const DeviceInfo *info, int64_t length, int item_bytes) {
  enum { BYTES_PER_SM = 96 * 1024 };
  return length >= (int64_t)info->sm_count * BYTES_PER_SM / item_bytes;
}

int64_t tiling_count(Tiling tiling, int64_t length) {
  return max_of(divide_up(length, tiling_items(tiling)), 1);
}

int tiling_register_bytes(Type type) {
  int padding = type_size(type), bytes = 0;
  if (type_size(type) <= 2) return type_size(type);
  for (int i = 0; i < type.count; i++) {
    int field = type_size(type_of(type.fields[i]));
    bytes += (int)max_of(field, 4);
    padding -= field;
  }
  return bytes + 4 * padding;
}

Tiling tiling_fit_shared(Tiling tiling, const DeviceInfo *info, int item_bytes, int other_bytes) {
  int max_tile_bytes = info->shared_per_sm / 2 - SHARED_RESERVED - other_bytes;
  while (tiling_items(tiling) * item_bytes > max_tile_bytes && tiling.threads > 32)
    tiling.threads /= 2;
  return tiling;
}

int tiling_resident_blocks(const DeviceInfo *info, int max_blocks, int shared_bytes) {
  return (int)max_of(min_of(max_blocks, info->shared_per_sm / (shared_bytes + SHARED_RESERVED)), 1);
}

int tiling_blocks_per_sm(Tiling tiling, const DeviceInfo *info, int shared_bytes) {
  return (int)min_of(RESIDENT_THREADS / tiling.threads,
                     info->shared_per_sm / (shared_bytes + SHARED_RESERVED));
}

bool tiling_writes_vectors(Type item, const Iterator *out) {
  return type_size(item) <= 2 && iterator_widest(out) <= type_size(item);
}

int64_t tiling_prefetched_size(const Iterator *in) {
  if (in->kind == ITERATOR_BUFFER) return type_size(in->type);
  int64_t size = 0, step = in->kind == ITERATOR_STRIDED ? in->words[1].integer : 1;
  for (int i = 0; i < in->part_count; i++) size += tiling_prefetched_size(in->parts[i]);
  return step >= -MAX_PREFETCHED_STEP && step <= MAX_PREFETCHED_STEP ? size * llabs(step) : size;
}

int64_t tiling_lead(Tiling tiling, const DeviceInfo *info, int64_t lead_bytes, int64_t item_bytes) {
  return divide_up(info->sm_count * lead_bytes, tiling_items(tiling) * max_of(item_bytes, 1));
}

enum { LOOK_BACK_LEAD_BYTES = 16 * 1024 };

int64_t tiling_prefetch_distance(Tiling tiling, const DeviceInfo *info, const Iterator *in) {
  return tiling_lead(tiling, info, LOOK_BACK_LEAD_BYTES, tiling_prefetched_size(in));
}

int64_t tiling_keyed_prefetch_distance(Tiling tiling, const DeviceInfo *info, const Iterator *keys,
                                       const Iterator *values) {
  return tiling_lead(tiling, info, LOOK_BACK_LEAD_BYTES,
                     tiling_prefetched_size(keys) + tiling_prefetched_size(values));
}
