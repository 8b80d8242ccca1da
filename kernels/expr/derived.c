#include "kernels/expr/derived.h"

#include "kernels/expr/iterator.h"
#include "kernels/support/integers.h"

static uint64_t shift_left(uint64_t bits, int64_t count) {
  if (count <= -64 || count >= 64) return 0;
  return count < 0 ? bits >> -count : bits << count;
}

/* Returns false for an operation that the host does not do. */
static bool operate(Operation operation, Word a, Word b, Word *result) {
  switch (operation) {
  case DO_COPY: *result = a; break;
  case DO_ADD: result->bits = a.bits + b.bits; break;
  case DO_SUBTRACT: result->bits = a.bits - b.bits; break;
  case DO_MULTIPLY: result->bits = a.bits * b.bits; break;
  case DO_NEGATE: result->bits = -a.bits; break;
  case DO_ABSOLUTE: result->bits = a.integer < 0 ? -a.bits : a.bits; break;
  case DO_BIT_AND: result->bits = a.bits & b.bits; break;
  case DO_BIT_OR: result->bits = a.bits | b.bits; break;
  case DO_SHIFT_LEFT: result->bits = shift_left(a.bits, b.integer); break;
  case DO_MINIMUM: result->integer = min_of(a.integer, b.integer); break;
  case DO_MAXIMUM: result->integer = max_of(a.integer, b.integer); break;
  default: return false;
  }
  return true;
}

Word closure_value(const Closure *closure, int index) {
  const Function *function = closure->function;
  if (index < function->value_count) return closure->values[index];
  Derived derived = function->derived[index - function->value_count];
  Word result = {.integer = derived.constant};
  if (derived.operation == DO_LENGTH)
    result.integer = closure->inputs[derived.constant]->length;
  else if (derived.operation != DO_CONSTANT)
    operate((Operation)derived.operation, closure_value(closure, derived.operands[0]),
            closure_value(closure, derived.operands[1]), &result);
  return result;
}

/* Returns the index of the value that a step gives, after adding the derived values that it needs;
 * or -1 if it cannot be derived. */
static int derive(const Code *code, int id, Function *function) {
  const Step *step = &code->steps[id];
  if (step->type != SCALAR_I64) return -1;
  if (step->operation == DO_CAPTURED) return step->index;
  bool is_source = step->operation == DO_CONSTANT || step->operation == DO_LENGTH;
  if (function->derived_count == MAX_DERIVED ||
      !(is_source || operate(step->operation, (Word){0}, (Word){0}, &(Word){0})))
    return -1;
  int number = function->derived_count++;
  Derived *derived = &function->derived[number];
  *derived = (Derived){.operation = step->operation};
  if (is_source)
    derived->constant = step->operation == DO_LENGTH ? step->index : step->constant.integer;
  for (int k = 0; k < step->operand_count; k++) {
    int operand = derive(code, step->operands[k], function);
    if (operand < 0) return -1;
    derived->operands[k] = (int16_t)operand;
  }
  if (step->operand_count == 1) derived->operands[1] = derived->operands[0];
  return function->value_count + number;
}

bool code_derive_divisors(Code *code, const Facts *facts, Function *function) {
  enum { MAX_DIVISOR_INDEX = 63 }; /* Each has a bit in Function.divisors. */
  if (function->value_count + MAX_DERIVED > MAX_DIVISOR_INDEX) return false;
  for (int id = 0; id < code->count; id++) {
    if (!facts[id].needed || !divides_by_computed(&(Analysis){code, facts}, id)) continue;
    int divisor = code->steps[id].operands[1], count_before = function->derived_count;
    int index = derive(code, divisor, function), block = code->steps[divisor].block;
    if (index < 0)
      function->derived_count = count_before;
    else
      code->steps[divisor] = (Step){DO_CAPTURED, SCALAR_I64, .index = index, .block = block};
  }
  return function->derived_count > 0;
}
