/* A translated device function: its C++ body and the facts that callers need. It is immutable, and
 * independent of the values that it captures. */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/support/digest.h"

/* Each argument has a bit in a word. */
enum { FUNCTION_MAX_PARAMETERS = 2, FUNCTION_MAX_ARGUMENTS = 64 };

typedef struct Signature {
  int count;
  Type parameters[FUNCTION_MAX_PARAMETERS];
  uint32_t counters; /* Bit i is set if field i of the one parameter is from a counting iterator. */
} Signature;

/* The number of Lua arguments that all the parameters arrive as. */
static inline int signature_argument_count(const Signature *signature) {
  int count = 0;
  for (int i = 0; i < signature->count; i++)
    count += type_argument_count(signature->parameters[i], signature->parameters[i].count);
  return count;
}

/* The integers from `low` to `high`, both included. */
typedef struct Interval {
  int64_t low, high;
} Interval;

/* A sum of a constant, at most one field of the first parameter, and a multiple of at most one
 * captured integer, as in `i + 2 * width - 1`. It wraps, as Lua's integers do. */
typedef struct LinearSum {
  uint64_t constant, factor; /* `factor` is 0 if there is no captured integer. */
  int field, captured;       /* `field` is -1 if there is none. */
} LinearSum;

/* A read of a captured input at a LinearSum that has a field. If that field counts, neighbouring
 * items read neighbouring positions. */
typedef struct SequentialRead {
  int input;
  LinearSum position;
} SequentialRead;

/* Enough for a stencil of 3 by 3. */
enum { MAX_SEQUENTIAL_READS = 9 };

/* One step in the making of a derived value (derived.h). It has no padding. */
typedef struct Derived {
  int32_t operation;   /* An Operation. */
  int16_t operands[2]; /* The indices of captured or derived values. */
  int64_t constant;    /* For DO_LENGTH, the number of the input. */
} Derived;

enum { MAX_DERIVED = 12 };

typedef struct Function {
  Signature signature;
  Type result;
  int value_count;   /* Captured numbers and booleans: `c0`, `c1`, ... in the body. */
  int input_count;   /* Captured buffers and iterators: `input0`, `input1`, ... */
  int derived_count; /* In the body, derived values are numbered on from the captured ones. */
  Derived derived[MAX_DERIVED];
  /* Bit i is set if the body divides by `ci`. The body then also reads its reciprocal, `ri`. */
  uint64_t divisors;
  bool can_fault; /* Whether the function can fault, not counting division by a captured zero. */
  int cost;       /* A rough count of machine instructions, which decides on inlining. */
  bool has_loop;
  bool has_slow_math;    /* See is_slow_math in code_widths.h. */
  bool computes_divisor; /* It divides by a uniform value that is neither captured nor derived. */
  Interval bounds;       /* Of the result, if that is one integer. */
  int sequential_read_count;
  SequentialRead sequential_reads[MAX_SEQUENTIAL_READS]; /* No two are the same. */
  const char *body;

  /* The quick form is a second body, for when the captured integers and the counters are small, as
   * they nearly always are. It then computes in 32 bits what `body` must compute in 64. The texts
   * are NULL if that gains nothing. `quick_test` is a C++ expression on the captured values. */
  const char *quick_body, *quick_test;
  Digest digest; /* Identifies all the fields above. */

  /* Bit i is set if the function reads argument i + 1. See type_argument_count. */
  uint64_t arguments_read;
  uint64_t conditional_arguments; /* Those of them that it uses only after a branch. */
  bool mixes_arguments;           /* Whether some result depends on more than one argument. */
} Function;

/* A function, with the values and inputs that it captures in one call. */
typedef struct Closure {
  const Function *function;
  const Word *values;
  const struct Iterator *const *inputs;
} Closure;
