#include "kernels/runtime/tiling.h"

#include "kernels/support/integers.h"

enum { ACCESS_BYTES = 16, MAX_VECTOR_BYTES = 64, MAX_VECTORS = 16 };

/* The bytes that a thread holds for one item: as loaded, or as computed if that is more. */
static int held_size(const Iterator *iterator) {
  return (int)max_of(iterator_stored_size(iterator), type_size(iterator->type));
}

Tiling tiling_choose(int threads, int thread_bytes, const Iterator *const *iterators) {
  int64_t widest = 1, held = 1;
  for (; *iterators; iterators++) {
    widest = max_of(widest, iterator_widest(*iterators));
    held = max_of(held, held_size(*iterators));
  }
  int items = power_of_two_within(min_of(ACCESS_BYTES / widest, MAX_VECTOR_BYTES / held));
  int vectors =
      (int)min_of(max_of((thread_bytes + items * held / 3) / (items * held), 1), MAX_VECTORS);
  return (Tiling){threads, items, vectors};
}

bool tiling_is_large(const DeviceInfo *info, const Iterator *in) {
  enum { BYTES_PER_SM = 96 * 1024 };
  return in->length >= (int64_t)info->sm_count * BYTES_PER_SM / held_size(in);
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

/* The bytes of an SM's shared memory that the driver keeps for each block. */
enum { SHARED_RESERVED = 1024 };

Tiling tiling_fit_shared(Tiling tiling, const DeviceInfo *info, int item_bytes, int other_bytes) {
  int max_tile_bytes = info->shared_per_sm / 2 - SHARED_RESERVED - other_bytes;
  while (tiling_items(tiling) * item_bytes > max_tile_bytes && tiling.threads > 32)
    tiling.threads /= 2;
  return tiling;
}

int tiling_blocks_per_sm(Tiling tiling, const DeviceInfo *info, int shared_bytes) {
  enum { RESIDENT_THREADS = 1024 };
  return (int)min_of(RESIDENT_THREADS / tiling.threads,
                     info->shared_per_sm / (shared_bytes + SHARED_RESERVED));
}

bool tiling_writes_vectors(Type item, const Iterator *out) {
  return type_size(item) <= 2 && iterator_widest(out) <= type_size(item);
}

int64_t tiling_prefetch_distance(Tiling tiling, const DeviceInfo *info, const Iterator *in) {
  enum { BYTES_PER_SM = 16 * 1024 };
  int64_t tile_bytes = tiling_items(tiling) * max_of(iterator_stored_size(in), 1);
  return divide_up((int64_t)info->sm_count * BYTES_PER_SM, tile_bytes);
}
