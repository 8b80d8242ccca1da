/* Static analysis of a function's steps: integer bounds, uniformity and dead code. */
#pragma once

#include "kernels/expr/code.h"

/* The integers from `low` to `high`, both included. */
typedef struct Interval {
  int64_t low, high;
} Interval;

typedef struct Facts {
  Interval interval;  /* Bounds on the value, if it is an i64. */
  bool uniform;       /* Whether the value is the same for all items. */
  bool needed;        /* Whether the step affects the result or may fault. */
  uint64_t arguments; /* The arguments that the value depends on, as in Function. */
} Facts;

/* `facts` has one zeroed entry for each step. */
void code_find_facts(const Code *code, Facts *facts);

/* Call this after code_find_facts. It adds to the function's `arguments_read`, and sets its
 * `mixes_arguments`. */
void code_find_arguments(const Code *code, Facts *facts, Function *function);

bool step_can_fault(const Code *code, const Facts *facts, const Step *step);

Interval interval_union(Interval a, Interval b);

/* The narrowest of i32, u32 and i64 that holds the interval. */
Scalar interval_type(Interval interval);
