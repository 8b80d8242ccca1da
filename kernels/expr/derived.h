/* A derived value is an integer that the host computes from what a function captures, and passes
 * like a captured one. A divisor such as `high - low` is derived, so that it gets a reciprocal. */
#pragma once

#include "kernels/expr/code_widths.h"

/* Turns each computed divisor that can be derived into a DO_CAPTURED step. If this returns true, it
 * has changed steps, and the facts are out of date. */
bool code_derive_divisors(Code *code, const Facts *facts, Function *function);

/* The value of `c<index>` in a function's body, which is captured or derived. */
Word closure_value(const Closure *closure, int index);
