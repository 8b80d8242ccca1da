/* A finished device function: its C++ body and what callers must know about it. Immutable, and
 * independent of the values that it captures. */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/support/digest.h"

enum { FUNCTION_MAX_PARAMETERS = 2 };

typedef struct Signature {
  int count;
  Type parameters[FUNCTION_MAX_PARAMETERS];
} Signature;

typedef struct Function {
  Signature signature;
  Type result;
  int value_count; /* Captured numbers and booleans: `c0`, `c1`, ... in the body. */
  int input_count; /* Captured buffers and iterators: `input0`, `input1`, ... */
  uint64_t
      divisors;   /* Bit i is set if the body divides by `ci`, and so reads its reciprocal `ri`. */
  bool can_fault; /* Other than because one of those is 0. */
  int cost;       /* Roughly its machine instructions, to decide on inlining. */
  const char *body;
  Digest digest; /* Of all the above. */
} Function;

/* A function with what it captures at one call. */
typedef struct Closure {
  const Function *function;
  const Word *values;
  const struct Iterator *const *inputs;
} Closure;
