#include "bindings/translate/operators.h"

#include <math.h>

Value operator_to_integer(Translator *translator, Value number) {
  if (!numeric_is_float(number.numeric)) return number;
  return value_number(NUMERIC_INTEGER,
                      emit_unary(translator, DO_TO_INTEGER, SCALAR_I64, number.number));
}

static Value apply(Translator *translator, Operation operation, Numeric numeric, Value a, Value b) {
  int left = value_as(translator, a, numeric), right = value_as(translator, b, numeric);
  return value_number(numeric,
                      emit_binary(translator, operation, numeric_scalar(numeric), left, right));
}

/* A shift count is signed, except a u64: a large u64 shifts every bit out. */
static Value shift(Translator *translator, Operation operation, Value a, Value count) {
  Numeric numeric = numeric_join(a.numeric, count.numeric);
  if (count.numeric == NUMERIC_UNSIGNED)
    count = apply(translator, DO_MINIMUM, NUMERIC_UNSIGNED, count, value_integer(translator, 64));
  Word constant;
  if (is_constant(translator, count.number, &constant) && constant.integer < 0 &&
      constant.integer > -64) {
    operation = operation == DO_SHIFT_LEFT ? DO_SHIFT_RIGHT : DO_SHIFT_LEFT;
    count = value_integer(translator, -constant.integer);
  }
  int bits = value_as(translator, a, numeric),
      distance = value_as(translator, count, NUMERIC_INTEGER);
  return value_number(numeric,
                      emit_binary(translator, operation, numeric_scalar(numeric), bits, distance));
}

static Value bitwise(Translator *translator, Operation operation, Value a, Value b) {
  a = operator_to_integer(translator, a);
  b = operator_to_integer(translator, b);
  if (operation == DO_SHIFT_LEFT || operation == DO_SHIFT_RIGHT)
    return shift(translator, operation, a, b);
  return apply(translator, operation, numeric_join(a.numeric, b.numeric), a, b);
}

/* Lua's // and % round down, so by a power of two they are exactly a shift and a mask. */
static Value divide_integers(Translator *translator, Operation operation, Numeric numeric, Value a,
                             Value b) {
  Word divisor;
  if (!is_constant(translator, b.number, &divisor) || divisor.integer <= 0 ||
      (divisor.bits & (divisor.bits - 1)))
    return apply(translator, operation, numeric, a, b);
  if (operation == DO_MODULO)
    return apply(translator, DO_BIT_AND, numeric, a,
                 value_integer(translator, divisor.integer - 1));
  return apply(translator, DO_SHIFT_DOWN, numeric, a,
               value_integer(translator, __builtin_ctzll(divisor.bits)));
}

static bool is_two(const Translator *translator, Value value) {
  Word constant;
  if (!is_constant(translator, value.number, &constant)) return false;
  return numeric_is_float(value.numeric) ? constant.number == 2 : constant.integer == 2;
}

Value operator_binary(Translator *translator, Operation operation, Value a, Value b) {
  value_require_number(translator, a, "an operand of arithmetic");
  value_require_number(translator, b, "an operand of arithmetic");
  if (operation >= DO_BIT_AND && operation <= DO_SHIFT_RIGHT)
    return bitwise(translator, operation, a, b);
  Numeric numeric = numeric_join(a.numeric, b.numeric);
  if (operation == DO_DIVIDE || operation == DO_POWER)
    numeric = numeric_join(numeric, NUMERIC_FLOAT);
  if (operation == DO_POWER && is_two(translator, b))
    return apply(translator, DO_MULTIPLY, numeric, a, a);
  if ((operation == DO_MODULO || operation == DO_FLOOR_DIVIDE) && !numeric_is_float(numeric))
    return divide_integers(translator, operation, numeric, a, b);
  return apply(translator, operation, numeric, a, b);
}

static int negation(Translator *translator, int truth) {
  Word constant;
  if (is_constant(translator, truth, &constant)) return emit_truth(translator, !constant.bits);
  return emit_unary(translator, DO_NOT, SCALAR_BOOL, truth);
}

Value operator_unary(Translator *translator, Operation operation, Value a) {
  if (operation == DO_NOT)
    return value_boolean(translator, negation(translator, value_truth(translator, a)));
  value_require_number(translator, a, "an operand of arithmetic");
  if (operation == DO_BIT_NOT) a = operator_to_integer(translator, a);
  return value_number(a.numeric,
                      emit_unary(translator, operation, numeric_scalar(a.numeric), a.number));
}

/* Gives a constant the other operand's type if it is exact there, which makes the comparison
 * cheaper. */
static Value retyped_constant(Translator *translator, Value value, Numeric other) {
  static const double exact = 0x1p53;
  Word constant;
  if (!is_constant(translator, value.number, &constant)) return value;
  if (value.numeric == NUMERIC_INTEGER && numeric_is_float(other) &&
      fabs((double)constant.integer) < exact)
    return value_float(translator, (double)constant.integer);
  if (value.numeric == NUMERIC_FLOAT && other == NUMERIC_INTEGER && fabs(constant.number) < exact &&
      floor(constant.number) == constant.number)
    return value_integer(translator, (int64_t)constant.number);
  return value;
}

/* Lua compares an integer with a float exactly, without converting either. */
static int compare_numbers(Translator *translator, Operation operation, Value a, Value b) {
  b = retyped_constant(translator, b, a.numeric);
  a = retyped_constant(translator, a, b.numeric);
  Numeric numeric = numeric_join(a.numeric, b.numeric);
  bool a_is_float = numeric_is_float(a.numeric);
  if (numeric == NUMERIC_F32 || a_is_float == numeric_is_float(b.numeric)) {
    int left = value_as(translator, a, numeric), right = value_as(translator, b, numeric);
    return emit_binary(translator, operation, SCALAR_BOOL, left, right);
  }
  int zero = value_float(translator, 0).number;
  if (a_is_float)
    return emit_binary(translator, operation, SCALAR_BOOL, zero,
                       emit_binary(translator, DO_ORDER, SCALAR_F64, b.number, a.number));
  return emit_binary(translator, operation, SCALAR_BOOL,
                     emit_binary(translator, DO_ORDER, SCALAR_F64, a.number, b.number), zero);
}

static int scalars_equal(Translator *translator, Value a, Value b) {
  int common = a.tag_set & b.tag_set;
  if (!common) return emit_truth(translator, false);
  if (value_is_number(a) && value_is_number(b)) return compare_numbers(translator, DO_EQUAL, a, b);
  if (!has_several_tags(a.tag_set | b.tag_set)) return emit_truth(translator, true);
  int tag = value_tag(translator, a, SCALAR_I32), other_tag = value_tag(translator, b, SCALAR_I32);
  int same_kind = emit_binary(translator, DO_EQUAL, SCALAR_BOOL, tag, other_tag);
  if (!(common & MAY_BE_NUMBER)) return same_kind;
  int no_number = emit_binary(translator, DO_LESS, SCALAR_BOOL, tag,
                              value_tag(translator, value_of_tag(TAG_NUMBER), SCALAR_I32));
  int same_value = emit_binary(translator, DO_BIT_OR, SCALAR_BOOL, no_number,
                               compare_numbers(translator, DO_EQUAL, a, b));
  return emit_binary(translator, DO_BIT_AND, SCALAR_BOOL, same_kind, same_value);
}

static void require_comparable(const Translator *translator, Value value, Value other) {
  if (value.category == CATEGORY_SCALAR) return;
  if (value.category == CATEGORY_UNUSABLE || value.category == CATEGORY_STRING ||
      other.category != CATEGORY_SCALAR)
    refuse(translator, "an operand of == or ~= %s", value_describe(translator, value));
}

static void note_nil(ComparedNils *nils, Origin origin) {
  for (int i = 0; i < nils->count; i++)
    if (nils->list[i].probe == origin.probe && nils->list[i].argument == origin.argument) return;
  if (nils->count < MAX_COMPARED_NILS) nils->list[nils->count++] = origin;
}

/* A nil, true or false that the function itself spells out. */
static bool is_literal(Value value) {
  return value.category == CATEGORY_SCALAR && !has_several_tags(value.tag_set) &&
         value.tag_set != MAY_BE_NUMBER && !value.origin.probe && !value.origin.argument;
}

/* Notes an operand of == or ~= that comes from outside the function. The types alone may decide
 * such a comparison, and then the code shows no trace of it. A nil that is compared with a literal
 * is not noted, since that is how Lua tests an optional value. */
static void note_compared(Translator *translator, Value value, Value other) {
  Origin origin = value.origin;
  if (!origin.probe && !origin.argument) return;
  if (value.tag_set != MAY_BE_NIL)
    translator->function.arguments_read |= (uint64_t)1 << (origin.argument - 1);
  else if (!is_literal(other))
    note_nil(&translator->nils, origin);
}

int operator_compare(Translator *translator, Operation operation, Value a, Value b) {
  if (operation != DO_EQUAL) {
    value_require_number(translator, a, "an operand of a comparison");
    value_require_number(translator, b, "an operand of a comparison");
    return compare_numbers(translator, operation, a, b);
  }
  require_comparable(translator, a, b);
  require_comparable(translator, b, a);
  note_compared(translator, a, b);
  note_compared(translator, b, a);
  if (a.category != CATEGORY_SCALAR || b.category != CATEGORY_SCALAR)
    return emit_truth(translator, false);
  return scalars_equal(translator, a, b);
}
