/* What the forms of the scans share. */
#pragma once

#include "kernels/runtime/plan.h"

/* The first operands of every form. */
enum { SCAN_IN, SCAN_OPERATOR, SCAN_INIT, SCAN_OUT, SCAN_OPERAND_COUNT };

/* The fields of a form's row. The macro's further arguments are the form's own operands. */
#define SCAN_FORM(planner, ...)                                                                    \
  .folder = "algorithms/scan",                                                                     \
  .operands = {[SCAN_IN] = {MAIN_INPUT, .noun = "item"},                                           \
               [SCAN_OPERATOR] = {FOLD_OPERATOR},                                                  \
               [SCAN_INIT] = {FOLD_INIT},                                                          \
               [SCAN_OUT] = {OUT_OPTION("out"), .length = LENGTH_SAME, .items = ITEMS_TOTAL},      \
               __VA_ARGS__},                                                                       \
  .results = {{RESULT_OUTPUT, .output = SCAN_OUT}}, .aliasing = ALIAS_SAME_POSITION,               \
  .check = check_scan,                                                                             \
  .implementations = {                                                                             \
      [TARGET_DEVICE] = (planner), [TARGET_CUB] = (planner), [TARGET_HOST] = (planner)}

Error *check_scan(Job *job);

/* Begins the program from the source of this name. For CUB or the host it also plans the call, and
 * returns NULL. For gpush's own kernels it gives `job` the input that they are to read. */
Program *begin_scan(Plan *plan, Job *job, const char *source);
