/* Integer helpers for counts and sizes. */
#pragma once

#include <stdint.h>

static inline int64_t min_of(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_of(int64_t a, int64_t b) { return a > b ? a : b; }

/* a / b rounded up, for a >= 0 and b > 0. Cannot overflow. */
static inline int64_t divide_up(int64_t a, int64_t b) { return a / b + (a % b != 0); }

/* The least multiple of `multiple` that is at least `value`, which is not negative. */
static inline int64_t round_up(int64_t value, int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

/* The largest power of two that is at most `limit`, and at least 1. */
static inline int power_of_two_within(int64_t limit) {
  int power = 1;
  while (power <= limit / 2 && power < 1 << 30) power *= 2;
  return power;
}
