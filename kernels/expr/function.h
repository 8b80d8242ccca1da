/* A translated device function: its C++ body and the facts that callers need. It is immutable, and
 * independent of the values that it captures. */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/support/digest.h"

enum { FUNCTION_MAX_PARAMETERS = 2 };

_Static_assert(FUNCTION_MAX_PARAMETERS *TYPE_MAX_FIELDS <= 64, "each argument has a bit in a word");

typedef struct Signature {
  int count;
  Type parameters[FUNCTION_MAX_PARAMETERS];
} Signature;

typedef struct Function {
  Signature signature;
  Type result;
  int value_count; /* Captured numbers and booleans: `c0`, `c1`, ... in the body. */
  int input_count; /* Captured buffers and iterators: `input0`, `input1`, ... */
  /* Bit i is set if the body divides by `ci`. The body then also reads its reciprocal, `ri`. */
  uint64_t divisors;
  bool can_fault; /* Whether the function can fault, not counting division by a captured zero. */
  int cost;       /* A rough count of machine instructions, which decides on inlining. */
  const char *body;
  Digest digest; /* Identifies all the fields above. */

  /* Bit i is set if the function reads argument i + 1. Each field of a tuple is one argument. */
  uint64_t arguments_read;
  bool mixes_arguments; /* Whether some result depends on more than one argument. */
} Function;

/* A function, with the values and inputs that it captures in one call. */
typedef struct Closure {
  const Function *function;
  const Word *values;
  const struct Iterator *const *inputs;
} Closure;
