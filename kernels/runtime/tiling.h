/* Chooses how a kernel divides its items into tiles. kernels/device/tiling.cuh has the layout. */
#pragma once

#include "kernels/backend/device.h"
#include "kernels/expr/program.h"

/* The bytes of an SM's shared memory that the driver keeps for each block. */
enum { SHARED_RESERVED = 1024 };

/* The threads that an SM holds at once, if each has 64 registers. */
enum { RESIDENT_THREADS = 1024 };

/* Items count as cheap to compute up to this cost (iterator_cost). */
enum { CHEAP_COST = 16 };

typedef struct Tiling {
  int threads;
  int vector_items; /* Neighbouring items that a thread moves with one access. */
  int vectors;      /* A thread's vectors in one tile. */
} Tiling;

/* The bytes that a thread holds for one item of get_tile: as loaded, or as computed if that is
 * more. */
int tiling_held_size(const Iterator *iterator);

/* The bytes to count for one item of a lazy tile, which holds only what it has loaded. */
int tiling_lazy_size(int loaded_bytes, Type item);

/* A vector has as many items as make an access of the `widest` item in memory 16 bytes, or fewer if
 * those would take more than `max_vector_bytes`. */
int tiling_vector_items(int64_t widest, int64_t item_bytes, int max_vector_bytes);

/* Chooses a tiling in which a thread holds about `thread_bytes`. */
Tiling tiling_for_sizes(int threads, int thread_bytes, int64_t widest, int64_t item_bytes);

/* The same, for get_tile on whichever iterator has the largest items. The list ends with NULL. */
Tiling tiling_choose(int threads, int thread_bytes, const Iterator *const *iterators);

/* Gives a thread fewer vectors if that lets the input's functions be inlined. */
Tiling tiling_fit_inlining(Tiling tiling, const Iterator *in);

/* For a kernel that only reads, through lazy tiles. */
Tiling tiling_for_reading(int threads, int thread_bytes, const Iterator *in);

/* Gives a thread fewer vectors if totals are wide, since a scan holds a total for each vector. */
Tiling tiling_fit_totals(Tiling tiling, Type total);

/* Gives a thread at most `max_items`, and no more than a HeadMask has room for
 * (kernels/device/segmented_scan.cuh). */
enum { MAX_HEAD_MASK_ITEMS = 32 };
Tiling tiling_with_head_mask(Tiling tiling, int max_items);

/* For a kernel that holds keys and values, and scans the values. `out` may be NULL. */
Tiling tiling_for_keyed(const DeviceInfo *info, const Iterator *keys, const Iterator *values,
                        const Iterator *out, Type total);

/* Whether the input is long enough to keep every SM busy with large tiles. */
bool tiling_is_large(const DeviceInfo *info, int64_t length, int item_bytes);

static inline int tiling_items(Tiling tiling) {
  return tiling.threads * tiling.vectors * tiling.vector_items;
}

/* The number of tiles. It is at least 1, so that a launch over no items still writes a result. */
int64_t tiling_count(Tiling tiling, int64_t length);

/* The bytes of registers that an item takes. Items of one or two bytes share registers. A wider
 * tuple takes a register for each field, however narrow, and for each byte of padding. */
int tiling_register_bytes(Type type);

/* Halves the threads until two blocks fit in an SM's shared memory. A block needs `item_bytes` for
 * each item of its tile, and `other_bytes`. */
Tiling tiling_fit_shared(Tiling tiling, const DeviceInfo *info, int item_bytes, int other_bytes);

/* How many blocks of `shared_bytes` fit in an SM's shared memory: from 1 to `max_blocks`. */
int tiling_resident_blocks(const DeviceInfo *info, int max_blocks, int shared_bytes);

/* How many blocks an SM holds at once, within RESIDENT_THREADS and its shared memory. */
int tiling_blocks_per_sm(Tiling tiling, const DeviceInfo *info, int shared_bytes);

/* Whether staged items of this type are best written to `out` as vectors (write_staged in
 * kernels/device/unstage.cuh). */
bool tiling_writes_vectors(Type item, const Iterator *out);

/* The distance in tiles of a prefetch that runs `lead_bytes` for each SM ahead of the loads. */
int64_t tiling_lead(Tiling tiling, const DeviceInfo *info, int64_t lead_bytes, int64_t item_bytes);

/* The stored size of an item, with the gaps that are prefetched beside it. */
int64_t tiling_prefetched_size(const Iterator *in);

/* How many tiles ahead a block that looks back should prefetch (prefetch_tile in
 * kernels/device/prefetch.cuh). */
int64_t tiling_prefetch_distance(Tiling tiling, const DeviceInfo *info, const Iterator *in);
int64_t tiling_keyed_prefetch_distance(Tiling tiling, const DeviceInfo *info, const Iterator *keys,
                                       const Iterator *values);

/* Declares the constants THREADS, VECTOR_ITEMS and VECTORS. A program with several tilings gives
 * each a prefix, which is a string literal. */
#define DECLARE_TILING(program, prefix, tiling)                                                    \
  ((program)->thread_items += (tiling).vector_items * (tiling).vectors,                            \
   program_constant(program, prefix "THREADS", (tiling).threads),                                  \
   program_constant(program, prefix "VECTOR_ITEMS", (tiling).vector_items),                        \
   program_constant(program, prefix "VECTORS", (tiling).vectors))
