/* An iterator tree as plain data, valid for one call. A node's kind, type, parts and function are
 * its shape, which decides the generated code. Its words are kernel arguments, which do not.
 *
 * A node becomes the C++ struct Name<Item, Parts..., Function> of kernels/prelude/iterators.cuh.
 * That struct holds the words, then the parts, then the function. */
#pragma once

#include "kernels/expr/function.h"

typedef enum IteratorKind {
  /* kind                       words                                    parts */
  ITERATOR_BUFFER,           /* address, length                          - */
  ITERATOR_COUNTING,         /* start, step                              - */
  ITERATOR_COUNTING_FLOATS,  /* start, step, both f64                    - */
  ITERATOR_COUNTING_BEYOND,  /* start, step, how many items fit in i64   - */
  ITERATOR_CONSTANT,         /* the scalar's bytes                       - */
  ITERATOR_RANDOM,           /* seed, min, max                           - */
  ITERATOR_LOW_ENTROPY,      /* seed, min, max, draws                    - */
  ITERATOR_BERNOULLI,        /* seed, probability as f64                 - */
  ITERATOR_NORMAL,           /* seed, mean and stdev as f64              - */
  ITERATOR_ZIPF,             /* seed, min, max, exponent as f64          - */
  ITERATOR_SHUFFLE,          /* seed, length, bits of the largest index  - */
  ITERATOR_DISCARD,          /* one, unused: no C++ struct has size 0    - */
  ITERATOR_SLICE,            /* first                                    source */
  ITERATOR_STRIDED,          /* first, step                              source */
  ITERATOR_PERMUTATION,      /* the source's length                      source, indices */
  ITERATOR_ZIP,              /* -                                        any number */
  ITERATOR_TRANSFORM,        /* -                                        source */
  ITERATOR_TRANSFORM_OUTPUT, /* -                                        destination */

  /* The sides of a batched copy (kernels/prelude/ranges.cuh). Their lengths count ranges. */
  ITERATOR_RANGES,          /* the items' length                         items, offsets */
  ITERATOR_LISTED_RANGES,   /* the address of a table of buffers         - */
  ITERATOR_REPEATED_RANGES, /* -                                         values */
  ITERATOR_COMPUTED_RANGES, /* -                                         - */
  ITERATOR_KIND_COUNT,
} IteratorKind;

enum { ITERATOR_MAX_WORDS = 6 };

/* The length of an iterator with no end. As the largest length, it passes every bounds check. */
#define UNBOUNDED INT64_MAX

typedef struct Iterator {
  IteratorKind kind;
  Type type; /* The type of the items that the iterator gives or accepts. */
  int64_t length;
  Word words[ITERATOR_MAX_WORDS];
  int part_count;
  const struct Iterator *const *parts;
  const Closure *closure;
} Iterator;

const char *iterator_struct_name(IteratorKind kind);

/* A constant or a bound of a wide type takes two words, the low one first. */
int iterator_word_count(const Iterator *iterator);

Iterator iterator_buffer(Type type, void *address, int64_t length);
