#include "kernels/expr/code_facts.h"

#include "kernels/prelude/interface.h"
#include "kernels/support/integers.h"

static const Interval unbounded = {INT64_MIN, INT64_MAX}, empty = {INT64_MAX, INT64_MIN};

Interval interval_union(Interval a, Interval b) {
  return (Interval){min_of(a.low, b.low), max_of(a.high, b.high)};
}

Scalar interval_type(Interval interval) {
  if (interval.low >= INT32_MIN && interval.high <= INT32_MAX) return SCALAR_I32;
  return interval.low >= 0 && interval.high <= UINT32_MAX ? SCALAR_U32 : SCALAR_I64;
}

Interval interval_of_type(Scalar type) {
  if (scalar_is_float(type) || scalar_exceeds_int64(type)) return unbounded;
  return (Interval){scalar_min(type), scalar_max(type)};
}

static bool overflows(Operation operation, int64_t a, int64_t b, int64_t *result) {
  if (operation == DO_ADD) return __builtin_add_overflow(a, b, result);
  if (operation == DO_SUBTRACT) return __builtin_sub_overflow(a, b, result);
  return __builtin_mul_overflow(a, b, result);
}

/* A sum, difference or product has its extremes where both operands are at an end of their
 * intervals. */
static Interval interval_of_corners(Operation operation, Interval a, Interval b) {
  Interval interval = empty;
  for (int corner = 0; corner < 4; corner++) {
    int64_t value = 0;
    if (overflows(operation, corner & 1 ? a.low : a.high, corner & 2 ? b.low : b.high, &value))
      return unbounded;
    interval = interval_union(interval, (Interval){value, value});
  }
  return interval;
}

static Interval negated(Interval a) {
  return interval_of_corners(DO_SUBTRACT, (Interval){0, 0}, a);
}
static Interval with_zero(Interval a) { return interval_union(a, (Interval){0, 0}); }

/* A division by zero gives 0, so the interval of a division always includes 0. */
static Interval interval_of_modulo(Interval a, Interval b) {
  Interval interval = {b.low < 0 ? b.low + 1 : 0, b.high > 0 ? b.high - 1 : 0};
  if (a.low >= 0 && b.low >= 0) interval.high = min_of(interval.high, a.high);
  return interval;
}

static int64_t all_bits_to(int64_t value) {
  return value == 0 ? 0 : (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)value));
}

static Interval interval_of_bits(Operation operation, Interval a, Interval b) {
  if (operation == DO_BIT_AND && (a.low >= 0 || b.low >= 0))
    return (Interval){0, min_of(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX)};
  Interval both = interval_union(a, b);
  if (both.low >= 0) return (Interval){0, all_bits_to(both.high)};
  int64_t mask = all_bits_to(max_of(~both.low, both.high));
  return (Interval){~mask, mask};
}

static Interval interval_of_shift(Operation operation, Interval a, Interval count) {
  if (count.low < 0 || count.high > 62 || count.low > count.high) return unbounded;
  Interval factor = {(int64_t)1 << count.low, (int64_t)1 << count.high};
  if (operation == DO_SHIFT_LEFT) return interval_of_corners(DO_MULTIPLY, a, factor);
  if (a.low >= 0) return (Interval){a.low / factor.high, a.high / factor.low};
  if (operation == DO_SHIFT_DOWN)
    return (Interval){~(~a.low / factor.low), max_of(a.high, 0) / factor.low};
  if (count.high == 0) return a;
  return count.low == 0 ? unbounded : (Interval){0, (int64_t)(UINT64_MAX >> count.low)};
}

static Interval interval_of_operation(Operation operation, Interval a, Interval b) {
  switch (operation) {
  case DO_COPY:
  case DO_CONVERT: return a;
  case DO_ADD:
  case DO_SUBTRACT:
  case DO_MULTIPLY: return interval_of_corners(operation, a, b);
  case DO_NEGATE: return negated(a);
  case DO_FLOOR_DIVIDE: return with_zero(b.low >= 0 ? a : interval_union(a, negated(a)));
  case DO_MODULO: return interval_of_modulo(a, b);
  case DO_REMAINDER: return with_zero(a);
  case DO_BIT_AND:
  case DO_BIT_OR:
  case DO_BIT_XOR: return interval_of_bits(operation, a, b);
  case DO_BIT_NOT: return (Interval){~a.high, ~a.low};
  case DO_SHIFT_LEFT:
  case DO_SHIFT_RIGHT:
  case DO_SHIFT_DOWN: return interval_of_shift(operation, a, b);
  case DO_ABSOLUTE: return a.low == INT64_MIN ? unbounded : (Interval){0, max_of(-a.low, a.high)};
  case DO_MINIMUM: return (Interval){min_of(a.low, b.low), min_of(a.high, b.high)};
  case DO_MAXIMUM: return (Interval){max_of(a.low, b.low), max_of(a.high, b.high)};
  case DO_COUNT_BITS: return (Interval){0, 64};
  default: return unbounded;
  }
}

static Interval interval_of_step(const Step *step, const Facts *facts) {
  if (step->type != SCALAR_I64) return interval_of_type(step->type);
  if (step->operation == DO_CONSTANT)
    return (Interval){step->constant.integer, step->constant.integer};
  if (step->operation == DO_VARIABLE) return step->index ? unbounded : empty;
  Interval a = step->operand_count > 0 ? facts[step->operands[0]].interval : unbounded;
  Interval b = step->operand_count > 1 ? facts[step->operands[1]].interval : unbounded;
  return interval_of_operation(step->operation, a, b);
}

static bool is_uniform(const Step *step, const Facts *facts) {
  if (step->operation == DO_PARAMETER || step->operation == DO_VARIABLE) return false;
  for (int i = 0; i < step->operand_count; i++)
    if (!facts[step->operands[i]].uniform) return false;
  return true;
}

static bool is_plain_constant(LinearSum sum) { return sum.field < 0 && sum.factor == 0; }

/* Gives `a + times * b`, or returns false if that is no LinearSum. */
static bool add_multiple(LinearSum a, uint64_t times, LinearSum b, LinearSum *sum) {
  if (b.field >= 0 && (a.field >= 0 || times != 1)) return false;
  if (a.factor && b.factor && a.captured != b.captured) return false;
  *sum = (LinearSum){a.constant + times * b.constant, a.factor + times * b.factor,
                     (int)max_of(a.field, b.field), a.factor ? a.captured : b.captured};
  return true;
}

static bool find_linear_sum(const Code *code, const Step *step, const Facts *facts,
                            LinearSum *sum) {
  const LinearSum zero = {.field = -1};
  *sum = zero;
  if (step->operation == DO_FIELD) {
    const Step *item = &code->steps[step->operands[0]];
    sum->field = step->index;
    return item->operation == DO_PARAMETER && item->index == 0 && scalar_is_integer(step->type) &&
           !scalar_is_wide(step->type);
  }
  if (step->type != SCALAR_I64 && step->type != SCALAR_U64) return false;
  LinearSum terms[STEP_MAX_OPERANDS] = {zero, zero};
  for (int i = 0; i < step->operand_count; i++) {
    if (!facts[step->operands[i]].is_linear) return false;
    terms[i] = facts[step->operands[i]].sum;
  }
  LinearSum a = terms[0], b = terms[1];
  switch (step->operation) {
  case DO_CONSTANT: sum->constant = step->constant.bits; return true;
  case DO_CAPTURED: sum->factor = 1, sum->captured = step->index; return true;
  case DO_COPY:
  case DO_CONVERT:
  case DO_ADD: return add_multiple(a, 1, b, sum);
  case DO_SUBTRACT: return add_multiple(a, UINT64_MAX, b, sum);
  case DO_NEGATE: return add_multiple(zero, UINT64_MAX, a, sum);
  case DO_MULTIPLY:
    if (is_plain_constant(a)) return add_multiple(zero, a.constant, b, sum);
    return is_plain_constant(b) && add_multiple(zero, b.constant, a, sum);
  default: return false;
  }
}

bool step_can_fault(const Code *code, const Facts *facts, const Step *step) {
  Operation operation = step->operation;
  if (!step_is_division(step))
    return operation == DO_READ || operation == DO_TO_INTEGER || operation == DO_LOOP_STARTS ||
           operation == DO_TRIP;
  const Step *divisor = &code->steps[step->operands[1]];
  Interval interval = facts[step->operands[1]].interval;
  if (scalar_is_float(step->type)) return false;
  if (divisor->operation == DO_CONSTANT) return divisor->constant.bits == 0;
  return interval.low <= 0 && interval.high >= 0;
}

static bool mark_needed(Facts *facts) {
  bool changed = !facts->needed;
  facts->needed = true;
  return changed;
}

/* One backward pass. Returns whether it marked a step; another pass may then find more, through a
 * loop's assignments. */
static bool propagate_needed(const Code *code, Facts *facts) {
  bool found = false;
  for (int i = code->count - 1; i >= 0; i--) {
    const Step *step = &code->steps[i];
    bool needed = step->operation == DO_ASSIGN
                      ? facts[step->operands[0]].needed
                      : step->operation > DO_ASSIGN || step_can_fault(code, facts, step);
    if (needed) found |= mark_needed(&facts[i]);
    for (int k = 0; facts[i].needed && k < step->operand_count; k++)
      found |= mark_needed(&facts[step->operands[k]]);
  }
  return found;
}

/* One forward pass finds all intervals. A variable that a loop assigns is taken as unbounded, and
 * any other has all its assignments before its first use. */
static void find_intervals(const Code *code, Facts *facts) {
  for (int i = 0; i < code->count; i++) {
    const Step *step = &code->steps[i];
    if (!facts[i].is_assumed) facts[i].interval = interval_of_step(step, facts);
    if (step->operation != DO_ASSIGN) continue;
    Interval *variable = &facts[step->operands[0]].interval;
    *variable = interval_union(*variable, facts[step->operands[1]].interval);
  }
}

void code_find_facts(const Code *code, Facts *facts) {
  find_intervals(code, facts);
  for (int i = 0; i < code->count; i++) {
    facts[i].uniform = is_uniform(&code->steps[i], facts);
    facts[i].is_linear = find_linear_sum(code, &code->steps[i], facts, &facts[i].sum);
  }
  while (propagate_needed(code, facts)) continue;
}

static void assume(const Code *code, Facts *facts, int id, Interval interval) {
  if (code->steps[id].type != SCALAR_I64) return;
  Interval known = facts[id].interval;
  facts[id].interval =
      (Interval){max_of(known.low, interval.low), min_of(known.high, interval.high)};
  facts[id].is_assumed = true;
}

static void assume_if_captured(const Code *code, Facts *facts, int id, Interval interval) {
  if (code->steps[id].operation == DO_CAPTURED) assume(code, facts, id, interval);
}

int step_before_conversion(const Code *code, int id) {
  return code->steps[id].operation == DO_CONVERT ? code->steps[id].operands[0] : id;
}

/* A read at `i - 1` shows that `i` is at least 1, which decides a test such as `i == 0`. */
static int64_t lowest_counter(const Function *function, int field) {
  int64_t lowest = 0;
  for (int i = 0; i < function->sequential_read_count; i++) {
    LinearSum at = function->sequential_reads[i].position;
    if (at.field == field && at.factor == 0 && -at.constant <= MAX_QUICK_TERM)
      lowest = max_of(lowest, (int64_t)-at.constant);
  }
  return lowest;
}

static bool is_within(Interval interval, int64_t size) {
  return interval.low >= -size && interval.high <= size;
}

/* A captured integer that a factor adds to a narrow item, as in `(255 - x) * (255 - y)`, is taken
 * to be of about that item's size. */
static void assume_small_offsets(const Code *code, Facts *facts, const Step *factor) {
  enum { MAX_BYTE_OFFSET = 4095, MAX_OFFSET = 1 << 16 };
  if (factor->operation != DO_ADD && factor->operation != DO_SUBTRACT) return;
  for (int k = 0; k < 2; k++) {
    const Facts *item = &facts[factor->operands[k]];
    int64_t size = is_within(item->interval, UINT8_MAX) ? MAX_BYTE_OFFSET : MAX_OFFSET;
    if (!item->uniform && is_within(item->interval, UINT16_MAX))
      assume_if_captured(code, facts, factor->operands[1 - k], (Interval){-size, size});
  }
}

/* How small a captured integer is taken to be depends on its use. An exponent is taken to be 2, as
 * in `(x - mean)^2` at the prompt. A factor is taken to fit in an i16, so that two of its products
 * with 16-bit items can still be added in an i32. */
void code_assume_small_values(const Code *code, const Function *function, Facts *facts) {
  for (int i = code->count - 1; i >= 0; i--) {
    const Step *step = &code->steps[i];
    Operation operation = step->operation;
    if (!facts[i].needed) continue;
    if (operation == DO_FIELD && facts[i].is_linear &&
        function->signature.counters >> step->index & 1)
      assume(code, facts, i, (Interval){lowest_counter(function, step->index), MAX_QUICK_TERM});
    int64_t size = facts[i].is_factor ? INT16_MAX : MAX_QUICK_TERM;
    assume_if_captured(code, facts, i, (Interval){-size, size});
    if (step_is_division(step))
      assume_if_captured(code, facts, step->operands[1], (Interval){1, MAX_QUICK_TERM});
    if (operation == DO_SHIFT_LEFT || operation == DO_SHIFT_RIGHT)
      assume_if_captured(code, facts, step->operands[1], (Interval){0, 31});
    if (operation == DO_POWER)
      assume_if_captured(code, facts, step_before_conversion(code, step->operands[1]),
                         (Interval){2, 2});
    if (step->type != SCALAR_I64 || !(operation == DO_MULTIPLY || facts[i].is_factor)) continue;
    for (int k = 0; k < step->operand_count; k++) {
      facts[step->operands[k]].is_factor = facts[step->operands[k]].uniform;
      assume_small_offsets(code, facts, &code->steps[step->operands[k]]);
    }
  }
  find_intervals(code, facts);
}

/* The bit of the argument that a step takes from a parameter, or 0. */
static uint64_t argument_bit(const Code *code, const Step *step, const Signature *signature) {
  bool is_low = step->operation == DO_LOW_HALF, is_half = is_low || step->operation == DO_HIGH_HALF;
  if (is_half) step = &code->steps[step->operands[0]];
  if (step->operation != DO_FIELD || is_half != scalar_is_wide(step->type)) return 0;
  const Step *item = &code->steps[step->operands[0]];
  if (item->operation != DO_PARAMETER) return 0;
  Type first = signature->parameters[0];
  int before = item->index > 0 ? type_argument_count(first, first.count) : 0;
  return (uint64_t)1 << (before +
                         type_argument_count(signature->parameters[item->index], step->index) +
                         is_low);
}

/* A result is taken to depend on the conditions of all branches. */
void code_find_arguments(const Code *code, Facts *facts, Function *function) {
  uint64_t conditions = 0, used_at_once = 0;
  for (int i = 0; i < code->count; i++) {
    const Step *step = &code->steps[i];
    if (!facts[i].needed) continue;
    uint64_t arguments = argument_bit(code, step, &function->signature);
    for (int k = 0; k < step->operand_count; k++) arguments |= facts[step->operands[k]].arguments;
    facts[step->operation == DO_ASSIGN ? step->operands[0] : i].arguments = arguments;
    function->arguments_read |= arguments;
    if (step->block == 0 && !step_only_unpacks(step)) used_at_once |= arguments;
    if (step->operation == DO_BRANCH) conditions |= arguments;
    if (step->operation == DO_RESULT)
      function->mixes_arguments |= __builtin_popcountll(arguments | conditions) > 1;
  }
  function->conditional_arguments = function->arguments_read & ~used_at_once;
}
