/* What can be proved about the steps of a function. */
#pragma once

#include "kernels/expr/code.h"

typedef struct Range {
  int64_t low, high;
} Range;

typedef struct Facts {
  Range range;  /* Of an i64. */
  bool uniform; /* The same for all items. */
  bool needed;  /* For the result, or because it may fault. */
} Facts;

/* `facts` has one zeroed entry for each step. */
void code_find_facts(const Code *code, Facts *facts);

bool step_can_fault(const Code *code, const Facts *facts, const Step *step);

Range range_union(Range a, Range b);

/* i32 or u32 if the range fits, else i64. */
Scalar range_type(Range range);
