/* An iterator tree as plain data, valid for one call. A node's kind, type, parts and function are
 * its shape, which decides the code; its words are arguments, which never do.
 *
 * A node is the C++ struct Name<Item, Parts..., Function> of kernels/prelude/iterators.cuh, which
 * holds the words, then the parts, then the function. */
#pragma once

#include "kernels/expr/function.h"

/* Beside each: its words; its parts. */
typedef enum IteratorKind {
  ITERATOR_BUFFER,           /* address, length */
  ITERATOR_COUNTING,         /* start, step */
  ITERATOR_COUNTING_FLOATS,  /* start, step, both f64 */
  ITERATOR_CONSTANT,         /* the scalar's bytes */
  ITERATOR_RANDOM,           /* seed, min, max */
  ITERATOR_SHUFFLE,          /* seed, length, bits of the largest index */
  ITERATOR_DISCARD,          /* one unused word, since C++ has no empty struct */
  ITERATOR_SLICE,            /* first; source */
  ITERATOR_STRIDED,          /* first, step; source */
  ITERATOR_PERMUTATION,      /* the source's extent; source, indices */
  ITERATOR_ZIP,              /* none; any number */
  ITERATOR_TRANSFORM,        /* none; source */
  ITERATOR_TRANSFORM_OUTPUT, /* none; destination */
  /* The sides of a batched copy (kernels/prelude/ranges.cuh). Their lengths count ranges. */
  ITERATOR_RANGES,          /* the items' length; items, offsets */
  ITERATOR_LISTED_RANGES,   /* the address of a table of buffers */
  ITERATOR_REPEATED_RANGES, /* none; values */
  ITERATOR_COMPUTED_RANGES, /* none */
  ITERATOR_KIND_COUNT,
} IteratorKind;

enum { ITERATOR_MAX_WORDS = 3 };

/* The length of an iterator with no end. As the largest length, it passes every bounds check. */
#define UNBOUNDED INT64_MAX

typedef struct Iterator {
  IteratorKind kind;
  Type type; /* Of the items that it gives, or accepts. */
  int64_t length;
  Word words[ITERATOR_MAX_WORDS];
  int part_count;
  const struct Iterator *const *parts;
  const Closure *closure;
} Iterator;

const char *iterator_struct_name(IteratorKind kind);
int iterator_word_count(IteratorKind kind);

Iterator iterator_buffer(Type type, void *address, int64_t length);

/* Bytes of memory behind one item. What functions read on their own is not counted. */
int iterator_stored_size(const Iterator *iterator);

/* The widest load or store that one item makes, or its widest field if that is wider. */
int iterator_widest(const Iterator *iterator);

/* How many items past a 128-byte boundary item 0 lies, in the first buffer behind it. */
int iterator_skew(const Iterator *iterator);
