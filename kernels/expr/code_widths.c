#include "kernels/expr/code_widths.h"

#include <string.h>

const PreludeCall prelude_calls[OPERATION_COUNT] = {
    [DO_ADD] = {"add", WIDTH_WRAPPING, 1, false},
    [DO_SUBTRACT] = {"subtract", WIDTH_WRAPPING, 1, false},
    [DO_MULTIPLY] = {"multiply", WIDTH_WRAPPING, 2, false},
    [DO_NEGATE] = {"negate", WIDTH_WRAPPING, 1, false},
    [DO_DIVIDE] = {"divide", WIDTH_DEDUCED, 25, false},
    [DO_FLOOR_DIVIDE] = {"floor_divide", WIDTH_EXACT, 60, true},
    [DO_MODULO] = {"modulo", WIDTH_EXACT, 60, true},
    [DO_REMAINDER] = {"remainder", WIDTH_EXACT, 60, true},
    [DO_POWER] = {"power", WIDTH_DEDUCED, 8, false},
    [DO_BIT_AND] = {"bit_and", WIDTH_WRAPPING, 1, false},
    [DO_BIT_OR] = {"bit_or", WIDTH_WRAPPING, 1, false},
    [DO_BIT_XOR] = {"bit_xor", WIDTH_WRAPPING, 1, false},
    [DO_BIT_NOT] = {"bit_not", WIDTH_WRAPPING, 1, false},
    [DO_SHIFT_LEFT] = {"shift_left", WIDTH_DECLARED, 2, false},
    [DO_SHIFT_RIGHT] = {"shift_right", WIDTH_DECLARED, 2, false},
    [DO_SHIFT_DOWN] = {"shift_down", WIDTH_EXACT, 1, false},
    [DO_LESS] = {"less", WIDTH_EXACT, 1, false},
    [DO_LESS_EQUAL] = {"less_equal", WIDTH_EXACT, 1, false},
    [DO_EQUAL] = {"equal", WIDTH_EXACT, 1, false},
    [DO_NOT] = {"logical_not", WIDTH_DEDUCED, 0, false},
    [DO_ORDER] = {"order", WIDTH_DEDUCED, 6, false},
    [DO_IS_WHOLE] = {"is_whole", WIDTH_DEDUCED, 4, false},
    [DO_TO_INTEGER] = {"to_integer", WIDTH_DEDUCED, 12, true},
    [DO_ABSOLUTE] = {"absolute", WIDTH_EXACT, 1, false},
    [DO_MINIMUM] = {"minimum", WIDTH_EXACT, 2, false},
    [DO_MAXIMUM] = {"maximum", WIDTH_EXACT, 2, false},
    [DO_ROUND] = {NULL, WIDTH_DEDUCED, 1, false},
    [DO_MATH] = {NULL, WIDTH_DEDUCED, 60, false},
    [DO_FMA] = {"fma", WIDTH_DEDUCED, 1, false},
    [DO_COUNT_BITS] = {NULL, WIDTH_DEDUCED, 3, false},
    [DO_HIGH_HALF] = {"high_half", WIDTH_DEDUCED, 0, false},
    [DO_LOW_HALF] = {"low_half", WIDTH_DEDUCED, 0, false},
    [DO_JOIN_HALVES] = {"join_halves", WIDTH_DEDUCED, 0, false},
    [DO_LOOP_STARTS] = {"loop_starts", WIDTH_DECLARED, 2, true},
    [DO_LOOP_REPEATS] = {"loop_repeats", WIDTH_DEDUCED, 2, false},
    [DO_LOOP_LIMIT] = {"loop_limit", WIDTH_DEDUCED, 4, false},
    [DO_LOOP_REACHES] = {"loop_reaches", WIDTH_DEDUCED, 2, false},
    [DO_LOOP_CONTINUES] = {"loop_continues", WIDTH_DEDUCED, 2, false},
    [DO_READ] = {NULL, WIDTH_DEDUCED, 6, false},
    [DO_TRIP] = {NULL, WIDTH_DEDUCED, 60, false},
    [DO_BRANCH] = {NULL, WIDTH_DEDUCED, 1, false},
};

Scalar narrowed_type(const Analysis *analysis, int id) {
  Scalar type = step_at(analysis, id)->type;
  if (step_at(analysis, id)->operation == DO_FIELD && scalar_is_integer(type) &&
      scalar_size(type) < 4)
    return SCALAR_I32;
  return type == SCALAR_I64 ? interval_type(analysis->facts[id].interval) : type;
}

bool is_known(const Analysis *analysis, int id) {
  return analysis->facts[id].interval.low == analysis->facts[id].interval.high;
}

Scalar exact_type(const Analysis *analysis, int id) {
  const Step *step = step_at(analysis, id);
  Scalar type = step_at(analysis, step->operands[0])->type;
  if (type != SCALAR_I64) return type;
  Interval interval = analysis->facts[id].interval;
  for (int i = 0; i < step->operand_count; i++)
    interval = interval_union(interval, analysis->facts[step->operands[i]].interval);
  Scalar exact = interval_type(interval);
  /* An unsigned division needs no correction to round down. */
  if (!step_is_division(step) || interval.low < 0) return exact;
  return exact == SCALAR_I64 ? SCALAR_U64 : SCALAR_U32;
}

bool is_narrow_against_uniform(const Analysis *analysis, int narrow, int wide) {
  return step_at(analysis, narrow)->type == SCALAR_I64 &&
         narrowed_type(analysis, narrow) != SCALAR_I64 &&
         narrowed_type(analysis, wide) == SCALAR_I64 && analysis->facts[wide].uniform;
}

int captured_divisor(const Analysis *analysis, const Step *step) {
  if (step->type != SCALAR_I64 || !step_is_division(step)) return -1;
  if (analysis->facts[step->operands[0]].uniform) return -1;
  const Step *divisor = step_at(analysis, step->operands[1]);
  return divisor->operation == DO_CAPTURED && divisor->index < 64 ? divisor->index : -1;
}

int divisor_exponent(const Analysis *analysis, const Step *step) {
  if (step->type != SCALAR_I64 || !step_is_division(step) || step->operation == DO_REMAINDER)
    return NO_STEP;
  const Step *divisor = step_at(analysis, step->operands[1]);
  if (divisor->operation != DO_SHIFT_LEFT) return NO_STEP;
  const Step *shifted = step_at(analysis, divisor->operands[0]);
  bool is_one = shifted->operation == DO_CONSTANT && shifted->constant.integer == 1;
  return is_one ? divisor->operands[1] : NO_STEP;
}

bool has_small_divisor(const Analysis *analysis, const Step *step) {
  Interval divisor = analysis->facts[step->operands[1]].interval;
  return divisor.low > 0 && (divisor.high <= INT32_MAX || divisor_exponent(analysis, step) >= 0);
}

bool divides_by_computed(const Analysis *analysis, int id) {
  const Step *step = step_at(analysis, id);
  if (step->type != SCALAR_I64 || !step_is_division(step) || analysis->facts[id].uniform)
    return false;
  int divisor = step->operands[1];
  return analysis->facts[divisor].uniform && step_at(analysis, divisor)->operation != DO_CONSTANT &&
         captured_divisor(analysis, step) < 0 && divisor_exponent(analysis, step) < 0 &&
         scalar_size(exact_type(analysis, id)) > 4;
}

bool is_narrow_shift(const Analysis *analysis, int id) {
  const Step *step = step_at(analysis, id);
  if (step->operation != DO_SHIFT_LEFT && step->operation != DO_SHIFT_RIGHT) return false;
  Interval value = analysis->facts[step->operands[0]].interval;
  Interval count = analysis->facts[step->operands[1]].interval;
  return step->type == SCALAR_I64 && count.low >= 0 && count.high <= 31 &&
         (step->operation == DO_SHIFT_LEFT ? narrowed_type(analysis, id) != SCALAR_I64
                                           : value.low >= 0 && value.high <= UINT32_MAX);
}

int cost_of(const Analysis *analysis, int id) {
  enum {
    CONSTANT_DIVISION = 8,
    CAPTURED_DIVISION = 20,
    FLOAT_CONVERSION = 4,
    SQUARE_ROOT = 20,
    GENERAL_POWER = 100
  };
  const Step *step = step_at(analysis, id);
  if (analysis->facts[id].uniform && step->operation < DO_ASSIGN && step->operation != DO_READ)
    return 0;
  if (divisor_exponent(analysis, step) >= 0) return prelude_calls[DO_SHIFT_RIGHT].cost;
  if (captured_divisor(analysis, step) >= 0 || divides_by_computed(analysis, id))
    return CAPTURED_DIVISION;
  if (step_is_division(step) && !scalar_is_float(step->type) &&
      step_at(analysis, step->operands[1])->operation == DO_CONSTANT)
    return CONSTANT_DIVISION;
  if (step->operation == DO_CONVERT &&
      scalar_is_float(step->type) != scalar_is_float(step_at(analysis, step->operands[0])->type))
    return FLOAT_CONVERSION;
  if (step->operation == DO_MATH && strstr(step->name, "sqrt")) return SQUARE_ROOT;
  if (step->operation == DO_POWER && !analysis->facts[step->operands[1]].uniform)
    return GENERAL_POWER;
  return prelude_calls[step->operation].cost;
}

/* Whether a step is a constant exponent for which lua::power needs no library call. */
static bool is_easy_exponent(const Step *step) {
  if (step->operation != DO_CONSTANT) return false;
  double value =
      scalar_is_float(step->type) ? step->constant.number : (double)step->constant.integer;
  return value == 2 || value == 3 || value == 0.5;
}

bool is_slow_math(const Analysis *analysis, int id) {
  const Step *step = step_at(analysis, id);
  if (analysis->facts[id].uniform) return false;
  if (step->operation == DO_POWER)
    return !is_easy_exponent(
        step_at(analysis, step_before_conversion(analysis->code, step->operands[1])));
  return step->operation == DO_MATH && step->type == SCALAR_F64 && !strstr(step->name, "sqrt");
}

static bool varies_in_64_bits(const Analysis *analysis, int id) {
  return !analysis->facts[id].uniform && narrowed_type(analysis, id) == SCALAR_I64;
}

bool needs_64_bits(const Analysis *analysis, int id) {
  const Step *step = step_at(analysis, id);
  if (!analysis->facts[id].needed || analysis->facts[id].uniform || step->operand_count == 0)
    return false;
  int a = step->operands[0], b = step->operands[step->operand_count - 1];
  if (step->operation == DO_POWER)
    return !is_known(analysis, step_before_conversion(analysis->code, b));
  if (step_at(analysis, a)->type != SCALAR_I64) return false;
  if (divisor_exponent(analysis, step) >= 0) return !has_small_divisor(analysis, step);
  switch (step->operation) {
  case DO_SHIFT_LEFT:
  case DO_SHIFT_RIGHT:
    return !is_narrow_shift(analysis, id) && step_at(analysis, b)->operation != DO_CONSTANT;
  case DO_CONVERT: return scalar_is_float(step->type) && narrowed_type(analysis, a) == SCALAR_I64;
  case DO_READ: return varies_in_64_bits(analysis, a) && !analysis->facts[a].is_linear;
  case DO_MULTIPLY: return varies_in_64_bits(analysis, a) || varies_in_64_bits(analysis, b);
  case DO_LESS:
  case DO_LESS_EQUAL:
  case DO_EQUAL:
    if (is_narrow_against_uniform(analysis, a, b) || is_narrow_against_uniform(analysis, b, a))
      return false;
    break;
  default: break;
  }
  return prelude_calls[step->operation].width == WIDTH_EXACT &&
         scalar_size(exact_type(analysis, id)) > 4;
}
