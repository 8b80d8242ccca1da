/* A histogram's bins of equal width: checks their range, and declares what even_bins.cuh needs. */
#pragma once

#include "kernels/expr/program.h"

/* A bound on integers, from -2^63 to 2^64. */
__extension__ typedef __int128 Bound;

/* The range is [min, max) for integers, and [low, high) for floats. */
typedef struct EvenBins {
  int64_t count;
  Scalar item;
  Bound min, max;
  double low, high, scale; /* Rounded to the type in which the items compute. */
} EvenBins;

/* `min` and `max` are constants of i64 or f64, or NULL. */
Error *even_bins_make(EvenBins *bins, int64_t count, Scalar item, const Iterator *min,
                      const Iterator *max);

/* For a program of the host or of gpush's kernel, whose input may have been narrowed to `item`. */
void even_bins_declare(Program *program, const EvenBins *bins, Scalar item);

/* Declares `min`, `max` and their type `Level`, or fails if CUB cannot take the range. */
Error *even_bins_declare_for_cub(Program *program, const EvenBins *bins);
