/* Finds out whether a call would write memory that it also reads. Threads run in no fixed order,
 * so such a call would give a different result each time. */
#pragma once

#include "kernels/expr/iterator.h"
#include "kernels/runtime/engine.h"

/* The memory behind one buffer of a tree. */
typedef struct Access {
  uint64_t low, high; /* The bytes that may be touched. */
  uint64_t start;     /* Of item 0. */
  int64_t stride;     /* From one item to the next. */
  int size;
  bool scattered; /* Its items are not at start + i * stride. */
  bool captured;  /* A function reads it, anywhere. */
  bool is_index;  /* It says where an output's items go. */
  Digest route; /* Equal for two scattered accesses that visit the same places in the same order. */
} Access;

/* Each buffer is two words of a program. */
enum { MAX_ACCESSES = 224 };

typedef struct Accesses {
  int count;
  Access list[MAX_ACCESSES];
} Accesses;

typedef struct Footprint {
  Accesses reads, writes;
} Footprint;

void footprint_begin(Footprint *footprint);
void footprint_read(Footprint *footprint, const Iterator *in, int64_t count);
void footprint_write(Footprint *footprint, const Iterator *out, int64_t count);

/* Accepts NULL. */
void footprint_call(Footprint *footprint, const Closure *closure);

/* Refuses any overlap. If `item_for_item` is not NULL, it allows an item to be written where the
 * item at the same position was read, and is set to whether that happens. */
Error *footprint_check(const Footprint *footprint, bool *item_for_item);

/* Notes what the call writes in place and what it fills, if the traffic is being counted. */
void footprint_count(const Footprint *footprint, Traffic *traffic);

/* Whether two trees are the same items of the same memory. */
bool overlap_is_total(const Iterator *in, const Iterator *out);
