#include "kernels/expr/code_facts.h"

#include "kernels/support/integers.h"

static const Range any = {INT64_MIN, INT64_MAX}, none = {INT64_MAX, INT64_MIN};

Range range_union(Range a, Range b) {
  return (Range){min_of(a.low, b.low), max_of(a.high, b.high)};
}

Scalar range_type(Range range) {
  if (range.low >= INT32_MIN && range.high <= INT32_MAX) return SCALAR_I32;
  return range.low >= 0 && range.high <= UINT32_MAX ? SCALAR_U32 : SCALAR_I64;
}

static Range range_of_type(Scalar type) {
  if (scalar_is_float(type) || scalar_exceeds_int64(type)) return any;
  return (Range){scalar_min(type), scalar_max(type)};
}

static bool overflows(Operation operation, int64_t a, int64_t b, int64_t *result) {
  if (operation == DO_ADD) return __builtin_add_overflow(a, b, result);
  if (operation == DO_SUBTRACT) return __builtin_sub_overflow(a, b, result);
  return __builtin_mul_overflow(a, b, result);
}

/* Sums, differences and products are most extreme at the corners. */
static Range range_of_corners(Operation operation, Range a, Range b) {
  Range range = none;
  for (int corner = 0; corner < 4; corner++) {
    int64_t value = 0;
    if (overflows(operation, corner & 1 ? a.low : a.high, corner & 2 ? b.low : b.high, &value))
      return any;
    range = range_union(range, (Range){value, value});
  }
  return range;
}

static Range negated(Range a) { return range_of_corners(DO_SUBTRACT, (Range){0, 0}, a); }
static Range with_zero(Range a) { return range_union(a, (Range){0, 0}); }

/* A fault gives 0, so that is always in the range of a division. */
static Range range_of_modulo(Range a, Range b) {
  Range range = {b.low < 0 ? b.low + 1 : 0, b.high > 0 ? b.high - 1 : 0};
  if (a.low >= 0 && b.low >= 0) range.high = min_of(range.high, a.high);
  return range;
}

static int64_t all_bits_to(int64_t value) {
  return value == 0 ? 0 : (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)value));
}

static Range range_of_bits(Operation operation, Range a, Range b) {
  if (operation == DO_BIT_AND && (a.low >= 0 || b.low >= 0))
    return (Range){0, min_of(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX)};
  Range both = range_union(a, b);
  if (both.low >= 0) return (Range){0, all_bits_to(both.high)};
  int64_t mask = all_bits_to(max_of(~both.low, both.high));
  return (Range){~mask, mask};
}

static Range range_of_shift(Operation operation, Range a, Range count) {
  if (count.low != count.high || count.low < 0 || count.low > 62) return any;
  int64_t factor = (int64_t)1 << count.low;
  if (operation == DO_SHIFT_LEFT) return range_of_corners(DO_MULTIPLY, a, (Range){factor, factor});
  if (a.low >= 0) return (Range){a.low / factor, a.high / factor};
  if (operation == DO_SHIFT_DOWN) return (Range){~(~a.low / factor), max_of(a.high, 0) / factor};
  return count.low == 0 ? a : (Range){0, (int64_t)(UINT64_MAX >> count.low)};
}

static Range range_of_operation(Operation operation, Range a, Range b) {
  switch (operation) {
  case DO_COPY:
  case DO_CONVERT: return a;
  case DO_ADD:
  case DO_SUBTRACT:
  case DO_MULTIPLY: return range_of_corners(operation, a, b);
  case DO_NEGATE: return negated(a);
  case DO_FLOOR_DIVIDE: return with_zero(b.low >= 0 ? a : range_union(a, negated(a)));
  case DO_MODULO: return range_of_modulo(a, b);
  case DO_REMAINDER: return with_zero(a);
  case DO_BIT_AND:
  case DO_BIT_OR:
  case DO_BIT_XOR: return range_of_bits(operation, a, b);
  case DO_BIT_NOT: return (Range){~a.high, ~a.low};
  case DO_SHIFT_LEFT:
  case DO_SHIFT_RIGHT:
  case DO_SHIFT_DOWN: return range_of_shift(operation, a, b);
  case DO_ABSOLUTE: return a.low == INT64_MIN ? any : (Range){0, max_of(-a.low, a.high)};
  case DO_MINIMUM: return (Range){min_of(a.low, b.low), min_of(a.high, b.high)};
  case DO_MAXIMUM: return (Range){max_of(a.low, b.low), max_of(a.high, b.high)};
  default: return any;
  }
}

static Range range_of_step(const Step *step, const Facts *facts) {
  if (step->type != SCALAR_I64) return range_of_type(step->type);
  if (step->operation == DO_CONSTANT)
    return (Range){step->constant.integer, step->constant.integer};
  if (step->operation == DO_VARIABLE) return step->index ? any : none;
  Range a = step->operand_count > 0 ? facts[step->operands[0]].range : any;
  Range b = step->operand_count > 1 ? facts[step->operands[1]].range : any;
  return range_of_operation(step->operation, a, b);
}

static bool is_uniform(const Step *step, const Facts *facts) {
  if (step->operation == DO_PARAMETER || step->operation == DO_VARIABLE) return false;
  for (int i = 0; i < step->operand_count; i++)
    if (!facts[step->operands[i]].uniform) return false;
  return true;
}

bool step_can_fault(const Code *code, const Facts *facts, const Step *step) {
  Operation operation = step->operation;
  if (!step_is_division(step))
    return operation == DO_READ || operation == DO_TO_INTEGER || operation == DO_LOOP_STARTS ||
           operation == DO_TRIP;
  const Step *divisor = &code->steps[step->operands[1]];
  Range range = facts[step->operands[1]].range;
  if (scalar_is_float(step->type)) return false;
  if (divisor->operation == DO_CONSTANT) return divisor->constant.bits == 0;
  return range.low <= 0 && range.high >= 0;
}

static bool need(Facts *facts) {
  bool is_news = !facts->needed;
  facts->needed = true;
  return is_news;
}

/* One pass backwards; true if another may find more, as after a loop's assignments. */
static bool spread_need(const Code *code, Facts *facts) {
  bool found = false;
  for (int i = code->count - 1; i >= 0; i--) {
    const Step *step = &code->steps[i];
    bool needed = step->operation == DO_ASSIGN
                      ? facts[step->operands[0]].needed
                      : step->operation > DO_ASSIGN || step_can_fault(code, facts, step);
    if (needed) found |= need(&facts[i]);
    for (int k = 0; facts[i].needed && k < step->operand_count; k++)
      found |= need(&facts[step->operands[k]]);
  }
  return found;
}

/* One pass forwards is enough: unless a loop assigns it, a variable has all its assignments before
 * its first use. */
void code_find_facts(const Code *code, Facts *facts) {
  for (int i = 0; i < code->count; i++) {
    const Step *step = &code->steps[i];
    facts[i].range = range_of_step(step, facts);
    facts[i].uniform = is_uniform(step, facts);
    if (step->operation != DO_ASSIGN) continue;
    Range *variable = &facts[step->operands[0]].range;
    *variable = range_union(*variable, facts[step->operands[1]].range);
  }
  while (spread_need(code, facts)) continue;
}
