#include "bindings/translate/library.h"

#include "bindings/core/api.h"
#include "bindings/core/objects.h"
#include "bindings/handles/casts.h"
#include "bindings/translate/operators.h"

#include <lualib.h>
#include <math.h>
#include <string.h>

typedef struct Builtin Builtin;

typedef struct Invocation {
  Translator *translator;
  const Builtin *builtin;
  Values arguments;
} Invocation;

/* A function of `math`, or of `gpu` if math_functions has its name. */
struct Builtin {
  const char *name;
  Value (*result)(Invocation);
  Operation operation;
  Value (*second_result)(Invocation);
};

static const luaL_Reg *find_in_gpu(const char *name) {
  for (const luaL_Reg *function = math_functions; function->name; function++)
    if (strcmp(function->name, name) == 0) return function;
  return NULL;
}

static Value number_at(Invocation call, int index) {
  Value value = values_at(call.arguments, index);
  if (!value_is_number(value))
    refuse(call.translator, "argument %d of %s.%s must be a number, and it %s", index + 1,
           find_in_gpu(call.builtin->name) ? "gpu" : "math", call.builtin->name,
           value_describe(call.translator, value));
  return value;
}

static bool has_second(Invocation call) {
  return values_at(call.arguments, 1).tag_set != MAY_BE_NIL;
}

static Value emit_on_floats(Translator *translator, Operation operation, const char *name,
                            const Value *operands, int count) {
  Numeric numeric = NUMERIC_FLOAT;
  for (int i = 0; i < count; i++) numeric = numeric_join(numeric, operands[i].numeric);
  Step step = {operation, numeric_scalar(numeric), count, .name = name};
  for (int i = 0; i < count; i++) step.operands[i] = value_as(translator, operands[i], numeric);
  return value_number(numeric, emit(translator, step));
}

static Value float_function(Invocation call) {
  return emit_on_floats(call.translator, DO_MATH, call.builtin->name, (Value[]){number_at(call, 0)},
                        1);
}

static Value unary(Invocation call) {
  return operator_unary(call.translator, call.builtin->operation, number_at(call, 0));
}

static Value binary(Invocation call) {
  Value first = number_at(call, 0);
  return operator_binary(call.translator, call.builtin->operation, first, number_at(call, 1));
}

static Value extreme(Invocation call) {
  Value best = number_at(call, 0);
  for (int i = 1; i < call.arguments.count; i++)
    best = operator_binary(call.translator, call.builtin->operation, best, number_at(call, i));
  return value_number(best.numeric, best.number);
}

/* Lua gives a float where no integer fits. A result has only one type on the device, so such a
 * value saturates instead. */
static Value round_by(Invocation call, const char *name) {
  Value value = number_at(call, 0);
  if (!numeric_is_float(value.numeric)) return value_number(value.numeric, value.number);
  Value rounded = emit_on_floats(call.translator, DO_ROUND, name, &value, 1);
  return value_number(NUMERIC_INTEGER, value_as(call.translator, rounded, NUMERIC_INTEGER));
}

static Value rounding(Invocation call) { return round_by(call, call.builtin->name); }
static Value whole_part(Invocation call) { return round_by(call, "trunc"); }

static Value fractional_part(Invocation call) {
  return emit_on_floats(call.translator, DO_ROUND, "fraction", (Value[]){number_at(call, 0)}, 1);
}

static Value logarithm(Invocation call) {
  if (!has_second(call)) return float_function(call);
  Value first = number_at(call, 0);
  return emit_on_floats(call.translator, DO_MATH, "logarithm", (Value[]){first, number_at(call, 1)},
                        2);
}

static Value arc_tangent(Invocation call) {
  Value y = number_at(call, 0);
  Value x = has_second(call) ? number_at(call, 1) : value_float(call.translator, 1);
  return emit_on_floats(call.translator, DO_MATH, "atan2", (Value[]){y, x}, 2);
}

static Value scaled(Invocation call, double factor) {
  Value angle = number_at(call, 0);
  return operator_binary(call.translator, DO_MULTIPLY, angle, value_float(call.translator, factor));
}

static Value degrees(Invocation call) { return scaled(call, 180 / M_PI); }
static Value radians(Invocation call) { return scaled(call, M_PI / 180); }

static Value unsigned_less(Invocation call) {
  Translator *translator = call.translator;
  int a =
      value_as(translator, operator_to_integer(translator, number_at(call, 0)), NUMERIC_UNSIGNED);
  int b =
      value_as(translator, operator_to_integer(translator, number_at(call, 1)), NUMERIC_UNSIGNED);
  return value_boolean(translator, emit_binary(translator, DO_LESS, SCALAR_BOOL, a, b));
}

/* math.tointeger. The result's tag is TAG_NIL plus one if the float is whole, which makes
 * TAG_NUMBER. */
static Value integer_or_nil(Invocation call) {
  Translator *translator = call.translator;
  Value value = number_at(call, 0);
  if (!numeric_is_float(value.numeric)) return value_number(value.numeric, value.number);
  int whole = emit_conversion(translator, SCALAR_I32,
                              emit_unary(translator, DO_IS_WHOLE, SCALAR_BOOL, value.number));
  Value result = value_number(NUMERIC_INTEGER, value_as(translator, value, NUMERIC_INTEGER));
  result.tag_set |= MAY_BE_NIL;
  result.tag = emit_binary(translator, DO_ADD, SCALAR_I32, whole,
                           value_tag(translator, value_of_tag(TAG_NIL), SCALAR_I32));
  return result;
}

static Value multiply_add(Invocation call) {
  Value operands[3];
  for (int i = 0; i < 3; i++) operands[i] = number_at(call, i);
  return emit_on_floats(call.translator, DO_FMA, NULL, operands, 3);
}

static Value bit_count(Invocation call) {
  int bits = operator_to_integer(call.translator, number_at(call, 0)).number;
  Step step = {DO_COUNT_BITS, SCALAR_I64, 1, {bits}, .name = call.builtin->name};
  return value_number(NUMERIC_INTEGER, emit(call.translator, step));
}

/* The last five exist only if Lua was built to be compatible with 5.3. */
static const Builtin builtins[] = {
    {"erf", .result = float_function},
    {"log1p", .result = float_function},
    {"expm1", .result = float_function},
    {"rsqrt", .result = float_function},
    {"fma", .result = multiply_add},
    {"popcount", .result = bit_count},
    {"clz", .result = bit_count},
    {"abs", .result = unary, DO_ABSOLUTE},
    {"fmod", .result = binary, DO_REMAINDER},
    {"min", .result = extreme, DO_MINIMUM},
    {"max", .result = extreme, DO_MAXIMUM},
    {"floor", .result = rounding},
    {"ceil", .result = rounding},
    {"modf", .result = whole_part, .second_result = fractional_part},
    {"tointeger", .result = integer_or_nil},
    {"ult", .result = unsigned_less},
    {"log", .result = logarithm},
    {"atan", .result = arc_tangent},
    {"deg", .result = degrees},
    {"rad", .result = radians},
    {"sqrt", .result = float_function},
    {"exp", .result = float_function},
    {"sin", .result = float_function},
    {"cos", .result = float_function},
    {"tan", .result = float_function},
    {"asin", .result = float_function},
    {"acos", .result = float_function},
    {"sinh", .result = float_function},
    {"cosh", .result = float_function},
    {"tanh", .result = float_function},
    {"log10", .result = float_function},
    {"pow", .result = binary, DO_POWER},
};

/* Casts are numbered after the builtins, by their scalar. */
enum { FIRST_CAST = COUNT_OF(builtins) };

static const char numbers_key = 0;

/* Fills the table that maps each builtin's C function to its number. It opens a new copy of `math`,
 * since a script may have changed the global one. */
static void number_builtins(lua_State *L, int numbers) {
  lua_pushcfunction(L, luaopen_math);
  lua_call(L, 0, 1);
  for (int i = 0; i < COUNT_OF(builtins); i++) {
    const luaL_Reg *in_gpu = find_in_gpu(builtins[i].name);
    lua_getfield(L, numbers + 1, builtins[i].name);
    lua_CFunction function = in_gpu ? in_gpu->func : lua_tocfunction(L, -1);
    lua_pop(L, 1);
    if (!function) continue;
    lua_pushcfunction(L, function);
    lua_pushinteger(L, i);
    lua_rawset(L, numbers);
  }
  lua_pushboolean(L, true);
  lua_rawseti(L, numbers, 1);
}

int library_identify(lua_State *L, int index) {
  Scalar scalar = SCALAR_I8;
  if (is_cast(L, index, &scalar)) return FIRST_CAST + (int)scalar;
  push_private_table(L, &numbers_key);
  int numbers = lua_gettop(L);
  if (lua_rawlen(L, numbers) == 0) number_builtins(L, numbers);
  lua_pushcfunction(L, lua_tocfunction(L, index)); /* The same function without its upvalues. */
  int number = lua_rawget(L, numbers) == LUA_TNUMBER ? (int)lua_tointeger(L, -1) : -1;
  lua_settop(L, numbers - 1);
  return number;
}

static Value cast(Translator *translator, Scalar scalar, Value value) {
  bool is_boolean = value_is_boolean(value);
  if (!is_boolean) value_require_number(translator, value, "the argument of a cast");
  int step = is_boolean ? value_truth(translator, value) : value.number;
  Value result = value_of_step(translator, emit_conversion(translator, scalar, step));
  result.cast = scalar;
  return result;
}

static Value join_halves(Translator *translator, Scalar scalar, Values halves) {
  int steps[2];
  for (int i = 0; i < 2; i++) {
    value_require_number(translator, halves.list[i], "a half of a 128-bit integer");
    steps[i] =
        value_as(translator, operator_to_integer(translator, halves.list[i]), NUMERIC_UNSIGNED);
  }
  return value_of_step(translator,
                       emit_binary(translator, DO_JOIN_HALVES, scalar, steps[0], steps[1]));
}

Values library_call(Translator *translator, int builtin, Values arguments) {
  bool gives_two = builtin < FIRST_CAST && builtins[builtin].second_result;
  Values results = values_new(translator, 1 + gives_two);
  if (builtin >= FIRST_CAST) {
    Scalar scalar = builtin - FIRST_CAST;
    bool has_halves = scalar_is_wide(scalar) && values_at(arguments, 1).tag_set != MAY_BE_NIL;
    results.list[0] = has_halves ? join_halves(translator, scalar, arguments)
                                 : cast(translator, scalar, values_at(arguments, 0));
    return results;
  }
  Invocation call = {translator, &builtins[builtin], arguments};
  results.list[0] = call.builtin->result(call);
  if (gives_two) results.list[1] = call.builtin->second_result(call);
  return results;
}
