/* What the planners and the generator of C++ need to know about an iterator tree. */
#pragma once

#include "kernels/expr/iterator.h"

/* The bytes of memory that one item reads or writes, not counting the inputs that functions
 * capture. */
int iterator_stored_size(const Iterator *iterator);

/* The bytes that a GPU kernel loads for one item of an input: the stored size, and the reads that
 * are preloaded. */
int iterator_loaded_size(const Iterator *iterator);

/* The size of the widest item that is moved to or from memory, and at least 1. A vector is as many
 * items as make that access 16 bytes. An item at a computed position counts as 2 bytes or more,
 * since longer vectors would spread a warp's accesses over more cache lines. */
int iterator_widest(const Iterator *iterator);

/* The largest step, forwards or backwards, with which an input goes through a buffer. It is
 * INT64_MAX unless the input is made of buffers, strided buffers, counters and constants, through
 * slices, zips and transforms. */
int64_t iterator_max_step(const Iterator *iterator);

/* The distance, in items, from the previous 128-byte boundary to item 0 in the iterator's first
 * buffer. */
int iterator_skew(const Iterator *iterator);

/* Whether an input has counting iterators that its tiles read in order, and each of them rises by
 * one and is a multiple of `items`, a power of two, at position `first`. */
bool iterator_has_aligned_counters(const Iterator *iterator, int64_t first, int items);

/* The signature of a function that is called on each of an input's items. */
Signature signature_over(const Iterator *iterator);

/* Bounds on an input's items. They are all of i64 unless the items are integers or booleans. */
Interval iterator_bounds(const Iterator *iterator);

/* The narrowest type that holds an input's items exactly. */
Type iterator_narrowest_type(const Iterator *iterator);

/* A rough count of the instructions that an input's functions take for one item. A tabulated
 * function takes none. */
int64_t iterator_cost(const Iterator *iterator);

bool iterator_can_fault(const Iterator *iterator);

/* Whether one of an input's functions makes its own reads: it captures an input, is not tabulated,
 * and has no preloaded reads. */
bool iterator_reads_in_function(const Iterator *iterator);

/* Whether the iterator is a transform of loaded bytes whose function is tabulated. */
bool iterator_is_tabulated(const Iterator *iterator);

/* Whether the iterator or one under it is. */
bool iterator_has_table(const Iterator *iterator);

/* For a transform of a zip: bit i is set if part i is worth loading only where the function turns
 * out to use it (LatePart in kernels/device/load_tile.cuh). */
uint32_t iterator_late_parts(const Iterator *iterator);

/* Whether a function ends promptly for any argument, and reads only at positions that it checks, if
 * bounds are checked. */
bool closure_is_bounded(const Closure *closure);

/* Whether a function reads its captured input number `input` through Clamped
 * (kernels/prelude/iterators.cuh). That pays only if the function gets a counter, since only then
 * can the compiler see that neighbouring items read the same position. */
bool closure_clamps_reads(const Closure *closure, int input);

/* Whether a function of a byte is costly enough for a table of its results, as items of this type
 * (kernels/device/byte_table.cuh). */
bool closure_is_tabulated(const Closure *closure, Type result);

/* Bit i is set if kernels preload the function's sequential read number i
 * (kernels/device/preload.cuh). */
unsigned closure_preloaded_reads(const Closure *closure);

/* Whether those are all of its reads at counters. Its quick form depends on that. */
bool closure_preloads_all(const Closure *closure);

/* The sequential read whose vectors read number `number` shares. That may be itself. */
int function_base_read(const Function *function, int number);

/* As iterator_loaded_size and iterator_widest, for a function's own reads. It is called on the
 * items of `source`. */
int closure_loaded_size(const Closure *closure);
int closure_widest(const Closure *closure, const Iterator *source);
