/* The body of a device function while it is being built: typed steps in blocks that end in jumps.
 *
 * A step is known by its number, which also names its value. Only variables are assigned more than
 * once. Integers are i64 or u64, as in Lua; code_finish works out where 32 bits give the same. */
#pragma once

#include "kernels/expr/function.h"
#include "kernels/support/text.h"

typedef enum Operation {
  /* Sources. `index` says which parameter, captured value or input. */
  DO_CONSTANT,
  DO_PARAMETER, /* A whole item, as is DO_READ; DO_FIELD takes a scalar out of one. */
  DO_READ,
  DO_FIELD,
  DO_CAPTURED,
  DO_LENGTH,
  DO_VARIABLE, /* `index` is nonzero if a loop assigns it. */
  DO_COPY,
  DO_CONVERT,

  /* Calls of kernels/prelude/arithmetic.cuh and mathematics.cuh. */
  DO_ADD,
  DO_SUBTRACT,
  DO_MULTIPLY,
  DO_NEGATE,
  DO_DIVIDE,
  DO_FLOOR_DIVIDE,
  DO_MODULO,
  DO_REMAINDER,
  DO_POWER,
  DO_BIT_AND,
  DO_BIT_OR,
  DO_BIT_XOR,
  DO_BIT_NOT,
  DO_SHIFT_LEFT,
  DO_SHIFT_RIGHT,
  DO_SHIFT_DOWN,
  DO_LESS,
  DO_LESS_EQUAL,
  DO_EQUAL,
  DO_NOT,
  DO_ORDER,
  DO_IS_WHOLE,
  DO_TO_INTEGER,
  DO_ABSOLUTE,
  DO_MINIMUM,
  DO_MAXIMUM,
  DO_ROUND, /* floor, ceil or trunc, by `name` */
  DO_MATH,  /* any other function of floats, by `name` */
  DO_LOOP_STARTS,
  DO_LOOP_REPEATS,
  DO_LOOP_LIMIT,
  DO_LOOP_REACHES,
  DO_LOOP_CONTINUES,

  /* Statements. */
  DO_ASSIGN, /* variable, value */
  DO_TRIP,
  DO_RESULT, /* `index` is the field. */
  DO_RETURN,
  DO_JUMP,   /* To block `index`. */
  DO_BRANCH, /* To block `index` if the operand is true, else to the next block. */
  OPERATION_COUNT,
} Operation;

enum { NO_STEP = -1, STEP_MAX_OPERANDS = 3 };

typedef struct Step {
  Operation operation;
  Scalar type;
  int operand_count;
  int operands[STEP_MAX_OPERANDS];
  int index;
  Word constant; /* An f32 is held as an f64. */
  const char *name;
  int block;
} Step;

static inline bool step_is_division(const Step *step) {
  return step->operation == DO_FLOOR_DIVIDE || step->operation == DO_MODULO ||
         step->operation == DO_REMAINDER;
}

enum { CODE_MAX_STEPS = 50000 };

/* Start one as {0}. Lowering `count` undoes the steps added since. */
typedef struct Code {
  Step *steps; /* The builder provides the room, and adds at most CODE_MAX_STEPS. */
  int count;
  int block_count;
} Code;

/* Writes the C++ body, and fills in what the function's other fields do not yet say: divisors,
 * can_fault, cost and digest. */
Error *code_finish(const Code *code, Function *function, Text *body);
