/* merge: two sorted inputs into one output. */
#include "kernels/runtime/plan.h"

enum { FIRST, SECOND, LESS, OUT };

const Algorithm merge_algorithm = {
    "merge",
    "algorithms/merge",
    .operands = {[FIRST] = {OPERAND_INPUT, "first", "the first input", .position = 1},
                 [SECOND] = {OPERAND_INPUT, "second", "the second input", .position = 2,
                             .length = LENGTH_ADDED, .items = ITEMS_COMMON},
                 [LESS] = {OPTIONAL_COMPARATOR("less"), .position = 3, .is_order = true,
                           .items = ITEMS_COMMON},
                 [OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME, .items = ITEMS_COMMON}},
    .results = {{RESULT_FRONT, .output = OUT}},
    .implementations = {[TARGET_CUB] = plan_entry_call, [TARGET_HOST] = plan_entry_call},
};
