/* Finds out whether a call would write memory that it also reads. Threads run in no fixed order,
 * so such a call could give a different result each time. A footprint lists the memory that one
 * call reads and writes. */
#pragma once

#include "kernels/expr/iterator.h"
#include "kernels/runtime/traffic.h"

/* How a call goes through one buffer of an iterator tree. */
typedef struct Access {
  uint64_t low, high; /* The bytes that may be touched. */
  uint64_t start;     /* The address of item 0. */
  int64_t stride;     /* The bytes from one item to the next. */
  int size;
  bool scattered; /* A permutation chooses the items, so item i is not at start + i * stride. */
  bool captured;  /* A function reads the buffer, at any position. */
  bool is_index;  /* The buffer holds the indices of an output permutation. */
  Digest route; /* Equal for two scattered accesses that visit the same places in the same order. */
} Access;

/* A buffer takes two of a program's words, so a call within PROGRAM_MAX_WORDS has at most this many
 * buffers. */
enum { MAX_ACCESSES = 224 };

typedef struct Accesses {
  int count;
  Access list[MAX_ACCESSES];
} Accesses;

typedef struct Footprint {
  Accesses reads, writes;
  bool may_skip_reads; /* A function does not always use all its arguments. */
} Footprint;

void footprint_begin(Footprint *footprint);
void footprint_read(Footprint *footprint, const Iterator *in, int64_t count);
void footprint_write(Footprint *footprint, const Iterator *out, int64_t count);

/* Adds a whole input that no output may overlap, even item for item. */
void footprint_read_apart(Footprint *footprint, const Iterator *in);

/* Adds an input whose items may be read in any order, and any number of times. */
void footprint_read_any(Footprint *footprint, const Iterator *in);

/* Adds what a function reads. Accepts NULL. */
void footprint_call(Footprint *footprint, const Closure *closure);

/* Refuses any overlap, with one exception if `is_in_place` is not NULL: an item may be written
 * where the item at the same position was read. `is_in_place` then says whether that happens. */
Error *footprint_check(const Footprint *footprint, bool *is_in_place);

/* Whether the call also reads some bytes of one of its writes. */
bool footprint_also_reads(const Footprint *footprint, const Access *write);

/* Records in `traffic` which memory the call fills, and which it changes in place. */
void footprint_note_writes(const Footprint *footprint, Traffic *traffic);

/* Whether two trees are the same items of the same memory. */
bool is_same_memory(const Iterator *in, const Iterator *out);
