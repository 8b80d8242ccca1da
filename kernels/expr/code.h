/* The intermediate code of a device function: typed steps, in basic blocks that end in jumps.
 *
 * A step is identified by its number, which also names its value. Only variables are assigned more
 * than once. Integers are i64 or u64, as in Lua; code_finish finds those that fit in 32 bits. */
#pragma once

#include "kernels/expr/function.h"
#include "kernels/support/text.h"

typedef enum Operation {
  /* Sources of values. `index` says which parameter, input, field or captured value. */
  DO_CONSTANT,
  DO_PARAMETER, /* Gives a whole item. */
  DO_READ,      /* Gives a whole item of a captured input. */
  DO_FIELD,     /* Takes one scalar out of a whole item. */
  DO_CAPTURED,
  DO_LENGTH,
  DO_VARIABLE, /* `index` is nonzero if a loop assigns the variable. */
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
  DO_ROUND, /* floor, ceil, trunc or fraction: `name` says which. */
  DO_MATH,  /* Any other function of floats: `name` says which. */
  DO_FMA,
  DO_COUNT_BITS, /* popcount or clz: `name` says which. */
  DO_HIGH_HALF,
  DO_LOW_HALF,
  DO_JOIN_HALVES,
  DO_LOOP_STARTS,
  DO_LOOP_REPEATS,
  DO_LOOP_LIMIT,
  DO_LOOP_REACHES,
  DO_LOOP_CONTINUES,

  /* Statements. */
  DO_ASSIGN, /* The operands are the variable and the value. */
  DO_TRIP,   /* Counts one trip of a loop toward the limit. */
  DO_RESULT, /* Sets field `index` of the result. */
  DO_RETURN,
  DO_JUMP,   /* To block `index`. */
  DO_BRANCH, /* To block `index` if the operand is true, else to block `index` + 1. */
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

/* A function's steps. Initialize it to {0}. Lowering `count` discards the latest steps. */
typedef struct Code {
  Step *steps; /* The builder allocates these, and adds at most CODE_MAX_STEPS. */
  int count;
  int block_count;
} Code;

/* Writes the function's C++ texts, and fills in its other fields from `derived_count` on. The
 * function points into the texts only after function_point_to, so they can be moved first. */
Error *code_finish(Code *code, Function *function, Text *texts);
void function_point_to(Function *function, const char *texts);
