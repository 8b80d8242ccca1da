/* The type in which each step of a function is computed, and what it then costs. */
#pragma once

#include "kernels/expr/code_facts.h"

/* How the type in which a prelude function computes is chosen. */
typedef enum Width {
  WIDTH_DEDUCED,  /* C++ deduces it from the operands. */
  WIDTH_DECLARED, /* The type of the first operand, not narrowed. */
  WIDTH_WRAPPING, /* The result's type, since low bits do not depend on higher ones. */
  WIDTH_EXACT,    /* A type that holds the operands and the result. */
} Width;

/* The function of the prelude that does an operation. */
typedef struct PreludeCall {
  const char *name;
  Width width;
  int cost;
  bool takes_guard;
} PreludeCall;

extern const PreludeCall prelude_calls[OPERATION_COUNT];

typedef struct Analysis {
  const Code *code;
  const Facts *facts;
} Analysis;

static inline const Step *step_at(const Analysis *analysis, int id) {
  return &analysis->code->steps[id];
}

/* The narrowest type that holds a step's value. An item's integer field gets at least 32 bits,
 * since kernels unpack it to that. */
Scalar narrowed_type(const Analysis *analysis, int id);

/* Whether a step is an integer that can have only one value. */
bool is_known(const Analysis *analysis, int id);

/* The type for WIDTH_EXACT. */
Scalar exact_type(const Analysis *analysis, int id);

/* Whether one step fits in 32 bits, and the other is uniform and does not. */
bool is_narrow_against_uniform(const Analysis *analysis, int narrow, int wide);

/* The index of the captured integer that the step divides by, or -1. A division of a uniform value
 * gives -1, since the compiler does it only once a thread. Function.divisors has 64 bits. */
int captured_divisor(const Analysis *analysis, const Step *step);

/* The step `e` of `a // (1 << e)` or `a % (1 << e)`, or NO_STEP for any other step. */
int divisor_exponent(const Analysis *analysis, const Step *step);

/* Whether a division's divisor is known to be positive, and to fit in an i32 or be `1 << e`. */
bool has_small_divisor(const Analysis *analysis, const Step *step);

/* Whether a step is a 64-bit division by a value that is uniform, but neither constant, captured
 * nor `1 << e`. */
bool divides_by_computed(const Analysis *analysis, int id);

/* Whether a step is a shift that one 32-bit instruction does. */
bool is_narrow_shift(const Analysis *analysis, int id);

/* A uniform step costs nothing, since it is done once a thread. An integer division by a constant
 * or another uniform value becomes a multiplication. */
int cost_of(const Analysis *analysis, int id);

/* Whether a step calls one of the math library's slowest functions for each item: a transcendental
 * function in f64, or a general power. */
bool is_slow_math(const Analysis *analysis, int id);

/* Whether a step does costly work in 64 bits for each item. Additions do not count, nor products of
 * narrow values: they are cheap, and the compiler drops high halves that nothing needs. A read
 * counts for its bounds test, unless it is sequential, and so may be preloaded. */
bool needs_64_bits(const Analysis *analysis, int id);
