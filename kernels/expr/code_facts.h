/* Static analysis of a function's steps: integer bounds, uniformity and dead code. */
#pragma once

#include "kernels/expr/code.h"

typedef struct Facts {
  Interval interval; /* Bounds on the value, if it is an i64. */
  bool uniform;      /* Whether the value is the same for all items. */
  bool is_linear;    /* Whether the value is the integer `sum`. */
  LinearSum sum;
  bool is_assumed;    /* Whether `interval` is an assumption of the quick form. */
  bool is_factor;     /* Whether the value is uniform, and a product is made of it. */
  bool needed;        /* Whether the step affects the result or may fault. */
  uint64_t arguments; /* The arguments that the value depends on, as in Function. */
} Facts;

/* `facts` has one zeroed entry for each step. */
void code_find_facts(const Code *code, Facts *facts);

/* Changes the facts to those of the quick form. It assumes the intervals that this gives to the
 * DO_CAPTURED steps, that the function's counters are from 0 to MAX_QUICK_TERM, and that its
 * sequential reads at those lie in their inputs. */
void code_assume_small_values(const Code *code, const Function *function, Facts *facts);

/* Call this after code_find_facts. It adds to the function's `arguments_read`, and sets the
 * fields after that. */
void code_find_arguments(const Code *code, Facts *facts, Function *function);

/* Whether a step is one of those that make an argument's Lua value at a function's start. */
static inline bool step_only_unpacks(const Step *step) {
  return step->block == 0 && (step->operation == DO_FIELD || step->operation == DO_CONVERT);
}

/* The step that step `id` converts, or `id` if that is no conversion. */
int step_before_conversion(const Code *code, int id);

bool step_can_fault(const Code *code, const Facts *facts, const Step *step);

Interval interval_of_type(Scalar type);
Interval interval_union(Interval a, Interval b);

/* The narrowest of i32, u32 and i64 that holds the interval. */
Scalar interval_type(Interval interval);
