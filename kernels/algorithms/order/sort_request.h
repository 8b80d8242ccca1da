/* A sort as its implementations see it, and as other algorithms ask for one. */
#pragma once

#include "kernels/runtime/plan.h"

/* The keys or the values of a sort. `out` is exactly `in`, or overlaps nothing that is read. */
typedef struct SortColumn {
  const Iterator *in, *out; /* Both are NULL for the values of a sort that has none. */
  bool is_in_place;
  bool out_holds_items; /* `out` gives back what it is given, so it can serve between passes. */
} SortColumn;

typedef enum SortMethod { SORT_BY_DEFAULT, SORT_BY_RADIX, SORT_BY_MERGE } SortMethod;

typedef struct Sort {
  const Job *job; /* Gives the target and the length. It may be a job of another algorithm. */
  SortColumn keys, values;
  const Closure *less; /* NULL for the default order. */
  bool is_descending;
  SortMethod method;
  /* All zero for a sort of the whole input. Its word is the segments' one length, or 0 if the
   * caller gave offsets. */
  OperandValue segments;
} Sort;

/* The bytes of a key's fields, without padding: KEY_BYTES of kernels/device/key_bits.cuh. */
int sort_key_bytes(Type key);
enum { MAX_KEY_BYTES = 16 }; /* The most that fit in KeyBits. */

/* The bytes that a key and its value take, each in whole registers. `values` may be NULL. */
int sort_register_bytes(const Iterator *keys, const Iterator *values);

/* `in` may be NULL. */
SortColumn sort_column(const Iterator *in, const Iterator *out);

/* plan_program, for a source in `folder`. Its `Arguments` has `in`, `out` and `length`; with
 * HAS_VALUES also `values` and `values_out`; and with HAS_FUNCTION, `function`. DESCENDING is a
 * constant too. With HAS_SEGMENTS it has what kernels/prelude/segments.cuh needs. */
Program *plan_sort_program(Plan *plan, const Sort *sort, const char *folder, const char *source);

/* Replaces a column's `out`, if it has one, by a scratch buffer. */
void sort_into_scratch(Plan *plan, const Sort *sort, SortColumn *column);

/* Plans a copy of `length` items, unless `from` and `to` are one node or both NULL. */
void plan_sort_copy(Plan *plan, const Job *job, const Iterator *from, const Iterator *to,
                    int64_t length);

/* The row of the values that go with the keys, which are operand 0. */
#define VALUES_OPTION                                                                              \
  OPERAND_INPUT, "values", "values", "value", .option = "values", .is_optional = true,             \
                                              .presence = "HAS_VALUES", .length = LENGTH_SAME,     \
                                              .may_be_unbounded = true
