#include "bindings/translate/value.h"

Values values_new(Translator *translator, int count) {
  return (Values){count, arena_allocate(&translator->arena, (size_t)count, sizeof(Value))};
}

Values values_of_tuple(Translator *translator, Value tuple) {
  Type type = translator->probes[tuple.probe].result.item;
  Values fields = values_new(translator, type.count);
  for (int i = 0; i < type.count; i++)
    fields.list[i] = value_field(translator, tuple.number, type, i);
  return fields;
}

Value values_at(Values values, int index) {
  return index < values.count ? values.list[index] : value_of_tag(TAG_NIL);
}

Scalar numeric_scalar(Numeric numeric) {
  static const Scalar scalars[] = {SCALAR_I64, SCALAR_U64, SCALAR_F64, SCALAR_F32, SCALAR_F64};
  return scalars[numeric];
}

Value value_of_tag(int tag) {
  return (Value){
      .category = CATEGORY_SCALAR, .tag_set = 1 << tag, .tag = NO_STEP, .number = NO_STEP};
}

Value value_boolean(const Translator *translator, int step) {
  Word constant;
  if (is_constant(translator, step, &constant)) return value_of_tag(constant.bits != 0);
  return (Value){
      .category = CATEGORY_SCALAR, .tag_set = MAY_BE_BOOLEAN, .tag = step, .number = NO_STEP};
}

Value value_number(Numeric numeric, int step) {
  Value value = value_of_tag(TAG_NUMBER);
  value.number = step;
  value.numeric = numeric;
  value.cast = numeric_scalar(numeric);
  return value;
}

Value value_integer(Translator *translator, int64_t integer) {
  return value_number(NUMERIC_INTEGER,
                      emit_constant(translator, SCALAR_I64, (Word){.integer = integer}));
}

Value value_float(Translator *translator, double number) {
  return value_number(NUMERIC_FLOAT,
                      emit_constant(translator, SCALAR_F64, (Word){.number = number}));
}

Value value_constant(Translator *translator, const Constant *constant) {
  switch (constant->kind) {
  case CONSTANT_NIL: return value_of_tag(TAG_NIL);
  case CONSTANT_FALSE: return value_of_tag(TAG_FALSE);
  case CONSTANT_TRUE: return value_of_tag(TAG_TRUE);
  case CONSTANT_INTEGER: return value_integer(translator, constant->number.integer);
  case CONSTANT_FLOAT: return value_float(translator, constant->number.number);
  default: return (Value){.category = CATEGORY_STRING, .detail = &constant->string};
  }
}

/* Stops the build if a type computes as one that is no Lua value. */
#define COMPUTES_AS_LUA_VALUE(ID, name, size, alignment, class, digits, computes, ...)             \
  _Static_assert((1 << gpush_row_##computes) &                                                     \
                     (1 << SCALAR_BOOL | 1 << SCALAR_I64 | 1 << SCALAR_U64 | 1 << SCALAR_F32 |     \
                      1 << SCALAR_F64 | 1 << SCALAR_I128 | 1 << SCALAR_U128),                      \
                 "value_of_step must handle " #computes);
GPUSH_SCALARS(COMPUTES_AS_LUA_VALUE)

Value value_of_step(Translator *translator, int step) {
  Scalar type = scalar_traits(translator->code.steps[step].type)->computes_as;
  step = emit_conversion(translator, type, step);
  switch (type) {
  case SCALAR_BOOL: return value_boolean(translator, step);
  case SCALAR_I128:
  case SCALAR_U128: return (Value){.category = CATEGORY_WIDE, .number = step, .cast = type};
  case SCALAR_U64: return value_number(NUMERIC_UNSIGNED, step);
  case SCALAR_F32: return value_number(NUMERIC_F32, step);
  case SCALAR_F64: return value_number(NUMERIC_F64, step);
  default: return value_number(NUMERIC_INTEGER, step);
  }
}

Value value_field(Translator *translator, int item, Type type, int field) {
  Step step = {DO_FIELD, type.fields[field], 1, .operands = {item}, .index = field};
  return value_of_step(translator, emit(translator, step));
}

Value value_half(Translator *translator, Value wide, int half) {
  Scalar type = half == 1 && wide.cast == SCALAR_I128 ? SCALAR_I64 : SCALAR_U64;
  return value_of_step(translator, emit_unary(translator, half == 1 ? DO_HIGH_HALF : DO_LOW_HALF,
                                              type, wide.number));
}

int value_as(Translator *translator, Value value, Numeric numeric) {
  return emit_conversion(translator, numeric_scalar(numeric), value.number);
}

int value_tag(Translator *translator, Value value, Scalar type) {
  if (has_several_tags(value.tag_set)) return emit_conversion(translator, type, value.tag);
  return emit_constant(translator, type, (Word){.integer = __builtin_ctz((unsigned)value.tag_set)});
}

int value_truth(Translator *translator, Value value) {
  if (value.category == CATEGORY_UNUSABLE)
    refuse(translator, "a condition %s", value_describe(translator, value));
  if (value.category != CATEGORY_SCALAR || !(value.tag_set & ~MAY_BE_TRUTHY))
    return emit_truth(translator, true);
  if (!(value.tag_set & MAY_BE_TRUTHY)) return emit_truth(translator, false);
  if (value.tag_set == MAY_BE_BOOLEAN) return value_tag(translator, value, SCALAR_BOOL);
  int one = emit_constant(translator, SCALAR_I32, (Word){.integer = 1});
  int odd = emit_binary(translator, DO_BIT_AND, SCALAR_I32,
                        value_tag(translator, value, SCALAR_I32), one);
  return emit_conversion(translator, SCALAR_BOOL, odd);
}

static const char *describe_scalar(int tag_set) {
  if (tag_set == MAY_BE_NUMBER) return "is a number";
  if (tag_set == MAY_BE_NIL) return "is nil";
  if (tag_set & MAY_BE_NIL) return "is nil on some paths";
  return tag_set & MAY_BE_NUMBER ? "is a boolean on some paths and a number on others"
                                 : "is a boolean";
}

static const char *describe_captured(lua_State *L, ProbeResult result) {
  if (result.kind == KIND_TABLE) return "is a table";
  if (result.kind == KIND_INPUT) return "is a buffer or an iterator";
  if (result.kind != KIND_OTHER) return "is a function";
  if (result.detail == LUA_TFUNCTION) return "is a C function that the device does not have";
  if (result.detail == LUA_TUSERDATA) return "is a userdata that cannot be read";
  return lua_pushfstring(L, "is a %s", lua_typename(L, result.detail));
}

static const char *describe_category(const Translator *translator, Value value) {
  switch (value.category) {
  case CATEGORY_SCALAR: return describe_scalar(value.tag_set);
  case CATEGORY_TUPLE: return "is a tuple";
  case CATEGORY_WIDE: return "is a 128-bit integer, whose halves are [1] and [2]";
  case CATEGORY_CAPTURED:
    return describe_captured(translator->L, translator->probes[value.probe].result);
  case CATEGORY_STRING: return "is a string";
  case CATEGORY_FUNCTION: return "is a function";
  default:
    return "depends on the path taken or outlives its scope, which only numbers, booleans and nil "
           "may";
  }
}

/* A root function that starts on line 0 is a whole chunk, and so was given as a string. */
const char *value_describe(const Translator *translator, Value value) {
  const char *text = describe_category(translator, value);
  if (!value.name) return text;
  bool may_mean_local =
      value.tag_set == MAY_BE_NIL && translator->root && translator->root->first_line == 0;
  return lua_pushfstring(translator->L, "%s ('%s')%s", text, value.name,
                         may_mean_local ? "; a string sees globals, never locals" : "");
}

void value_require_number(const Translator *translator, Value value, const char *role) {
  if (!value_is_number(value))
    refuse(translator, "%s must be a number, and it %s", role, value_describe(translator, value));
}
