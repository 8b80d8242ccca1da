#include "bindings/handles/item.h"

#include "bindings/handles/wide.h"
#include "kernels/expr/number_text.h"
#include "kernels/support/integers.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* CUDA's platforms are all little-endian, so a narrow integer is the first bytes of a wide one. */
static Word load_bits(Scalar scalar, const void *bytes) {
  Word word = {0};
  memcpy(&word, bytes, (size_t)scalar_size(scalar));
  return word;
}

static void store_bits(Scalar scalar, Word value, void *bytes) {
  memcpy(bytes, &value, (size_t)scalar_size(scalar));
}

static Word load_signed(Scalar scalar, const void *bytes) {
  Word word = load_bits(scalar, bytes);
  if (word.integer > scalar_max(scalar)) word.integer += 2 * scalar_min(scalar);
  return word;
}

/* Each float type needs a load_<name> and a store_<name>. */

static Word load_f32(Scalar scalar, const void *bytes) {
  float number = 0;
  memcpy(&number, bytes, (size_t)scalar_size(scalar));
  return (Word){.number = number};
}

static void store_f32(Scalar scalar, Word value, void *bytes) {
  memcpy(bytes, &(float){(float)value.number}, (size_t)scalar_size(scalar));
}

/* A 16-bit float has a sign, an exponent and `digits - 1` bits of fraction. The exponent of its
 * lowest bit is this for subnormal numbers, and for the first binade of normal ones. */
static int lowest_exponent(int digits) { return 3 - digits - (1 << (15 - digits)); }
static int infinity_bits(int digits) { return 0x8000 - (1 << (digits - 1)); }

static Word load_f16(Scalar scalar, const void *bytes) {
  int digits = scalar_digits(scalar), bits = (int)load_bits(scalar, bytes).bits;
  int size = bits & 0x7fff, binade = (int)max_of((size >> (digits - 1)) - 1, 0);
  double number = ldexp(size - (binade << (digits - 1)), lowest_exponent(digits) + binade);
  if (size >= infinity_bits(digits)) number = size == infinity_bits(digits) ? INFINITY : NAN;
  return (Word){.number = bits == size ? number : -number};
}

/* Every NaN becomes 0x7fff, as it does on the device. */
static void store_f16(Scalar scalar, Word value, void *bytes) {
  int digits = scalar_digits(scalar), lowest = lowest_exponent(digits);
  double size = fabs(value.number);
  int64_t bits = infinity_bits(digits);
  if (isfinite(size)) {
    int binade = size == 0 ? 0 : (int)max_of(ilogb(size) - (digits - 1) - lowest, 0);
    bits = min_of(bits, (binade << (digits - 1)) + lrint(ldexp(size, -lowest - binade)));
  }
  if (signbit(value.number)) bits |= 0x8000;
  store_bits(scalar, (Word){.integer = isnan(size) ? 0x7fff : bits}, bytes);
}

#define load_bf16 load_f16
#define store_bf16 store_f16
#define load_f64 load_bits
#define store_f64 store_bits

#define CONVERSIONS_SIGNED(load, store) load_signed, store_bits
#define CONVERSIONS_UNSIGNED(load, store) load_bits, store_bits
#define CONVERSIONS_BOOLEAN(load, store) load_bits, store_bits
#define CONVERSIONS_FLOAT(load, store) load, store
#define CONVERSIONS(ID, name, size, alignment, class, ...)                                         \
  {CONVERSIONS_##class(load_##name, store_##name)},

static const struct {
  Word (*load)(Scalar, const void *bytes);
  void (*store)(Scalar, Word value, void *bytes);
} conversions[SCALAR_COUNT] = {GPUSH_SCALARS(CONVERSIONS)};

Word scalar_load(Scalar scalar, const void *bytes) {
  assert(!scalar_is_wide(scalar));
  return conversions[scalar].load(scalar, bytes);
}

void scalar_store(Scalar scalar, Word value, void *bytes) {
  assert(!scalar_is_wide(scalar));
  conversions[scalar].store(scalar, value, bytes);
}

/* Rounds to odd. The f64 nearest to `exact` could lie exactly halfway between two values of the
 * narrower type, and the store might then round it the wrong way. Of the two f64 values around
 * `exact`, the one with an odd mantissa is never such a tie. */
double scalar_prepare_rounding(Scalar scalar, long double exact) {
  Word nearest = {.number = (double)exact};
  if (scalar == SCALAR_F64 || nearest.number == exact || nearest.bits & 1) return nearest.number;
  return nexttoward(nearest.number, exact);
}

static Wide load_wide(const void *bytes) {
  Wide value = 0;
  memcpy(&value, bytes, sizeof value);
  return value;
}

static void push_scalar(lua_State *L, Scalar scalar, const void *bytes) {
  if (scalar_is_wide(scalar)) {
    wide_push(L, load_wide(bytes));
    return;
  }
  Word value = scalar_load(scalar, bytes);
  if (scalar == SCALAR_BOOL)
    lua_pushboolean(L, value.bits != 0);
  else if (scalar_is_float(scalar))
    lua_pushnumber(L, value.number);
  else
    lua_pushinteger(L, value.integer);
}

void item_push(lua_State *L, Type type, const void *bytes) {
  if (!type.tuple) {
    push_scalar(L, type.fields[0], bytes);
    return;
  }
  lua_createtable(L, type.count, 0);
  for (int i = 0; i < type.count; i++) {
    push_scalar(L, type.fields[i], (const char *)bytes + type_offset(type, i));
    lua_rawseti(L, -2, i + 1);
  }
}

/* The decimal with the fewest digits that a narrow float type rounds to `value`. A short whole
 * number stays as it is, or the bf16 4096 would show as 4100. */
static double shortest_decimal(Scalar scalar, double value) {
  if (fabs(value) < 1e7 && floor(value) == value) return value;
  char digits[32], bytes[SCALAR_MAX_SIZE];
  for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++) {
    (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
    Word parsed = {.number = scalar_prepare_rounding(scalar, strtold(digits, NULL))};
    scalar_store(scalar, parsed, bytes);
    if (scalar_load(scalar, bytes).number == value) break;
  }
  return strtod(digits, NULL);
}

static void print_scalar(luaL_Buffer *text, Scalar scalar, const void *bytes) {
  if (scalar_is_wide(scalar)) {
    wide_print(text, scalar, load_wide(bytes));
    return;
  }
  Word value = scalar_load(scalar, bytes);
  char digits[24];
  if (scalar == SCALAR_BOOL) {
    luaL_addstring(text, value.bits ? "true" : "false");
  } else if (scalar_is_integer(scalar)) {
    (void)snprintf(digits, sizeof digits, scalar_exceeds_int64(scalar) ? "%llu" : "%lld",
                   (long long)value.integer);
    luaL_addstring(text, digits);
  } else if (isnan(value.number)) {
    luaL_addstring(text, "nan");
  } else {
    double number = scalar == SCALAR_F64 ? value.number : shortest_decimal(scalar, value.number);
    luaL_addstring(text, number_text(number, LUA_DIGITS).text);
  }
}

void item_print(luaL_Buffer *text, Type type, const void *bytes) {
  if (type.tuple) luaL_addchar(text, '{');
  for (int i = 0; i < type.count; i++) {
    if (i > 0) luaL_addstring(text, ", ");
    print_scalar(text, type.fields[i], (const char *)bytes + type_offset(type, i));
  }
  if (type.tuple) luaL_addchar(text, '}');
}

static bool to_integer(lua_State *L, int index, Scalar scalar, Word *value) {
  if (to_whole(L, index, &value->integer))
    return scalar_exceeds_int64(scalar)
               ? lua_isinteger(L, index) || value->integer >= 0
               : value->integer >= scalar_min(scalar) && value->integer <= scalar_max(scalar);
  double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : 0;
  if (!scalar_exceeds_int64(scalar) || !(number >= 0x1p63 && number < 0x1p64)) return false;
  value->bits = (uint64_t)number;
  return true;
}

static bool to_scalar(lua_State *L, int index, Scalar scalar, Word *value) {
  if (scalar == SCALAR_BOOL && lua_isboolean(L, index)) {
    value->bits = (uint64_t)lua_toboolean(L, index);
    return true;
  }
  if (!scalar_is_float(scalar)) return to_integer(L, index, scalar, value);
  value->number = lua_isinteger(L, index) ? scalar_prepare_rounding(scalar, lua_tointeger(L, index))
                                          : lua_tonumber(L, index);
  return lua_type(L, index) == LUA_TNUMBER;
}

static const char *push_expectation(lua_State *L, Scalar scalar) {
  const char *name = scalar_name(scalar);
  if (scalar == SCALAR_BOOL) return "true or false";
  if (scalar_is_float(scalar)) return lua_pushfstring(L, "a number (%s)", name);
  if (scalar_is_wide(scalar))
    return lua_pushfstring(L, "{high, low} or a whole number that fits %s", name);
  if (scalar_digits(scalar) >= scalar_digits(SCALAR_I64))
    return lua_pushfstring(L, "a whole number that fits %s", name);
  return lua_pushfstring(L, "a whole number from %I to %I (%s)", (lua_Integer)scalar_min(scalar),
                         (lua_Integer)scalar_max(scalar), name);
}

static bool scalar_fits(lua_State *L, int index, Scalar scalar, void *bytes) {
  if (scalar_is_wide(scalar)) {
    Wide wide = 0;
    if (!wide_from_lua(L, index, scalar, &wide)) return false;
    memcpy(bytes, &wide, sizeof wide);
    return true;
  }
  Word value = {0};
  if (!to_scalar(L, index, scalar, &value)) return false;
  scalar_store(scalar, value, bytes);
  return true;
}

static bool has_fields(lua_State *L, int index, Type type) {
  return lua_istable(L, index) && lua_rawlen(L, index) == type.count;
}

/* Stores a tuple's fields up to the first that does not fit, and returns how many it stored. */
static int store_fields(lua_State *L, int index, Type type, char *bytes) {
  memset(bytes, 0, (size_t)type_size(type));
  for (int i = 0; i < type.count; i++) {
    lua_rawgeti(L, index, i + 1);
    bool fits = scalar_fits(L, -1, type.fields[i], bytes + type_offset(type, i));
    lua_pop(L, 1);
    if (!fits) return i;
  }
  return type.count;
}

bool item_fits(lua_State *L, int index, Type type, void *bytes) {
  if (!type.tuple) return scalar_fits(L, index, type.fields[0], bytes);
  return has_fields(L, index, type) && store_fields(L, index, type, bytes) == type.count;
}

void item_raise_misfit(lua_State *L, int index, const char *what, Type type) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 4, NULL);
  if (!type.tuple) raise_expected(L, index, what, push_expectation(L, type.fields[0]));
  if (!has_fields(L, index, type))
    raise_expected(L, index, what,
                   lua_pushfstring(L, "a list of %d fields, %s", type.count, type_name(type).text));
  char bytes[TYPE_MAX_SIZE];
  int field = store_fields(L, index, type, bytes);
  const char *expected = push_expectation(L, type.fields[field]);
  what = lua_pushfstring(L, "field %d of %s", field + 1, what);
  lua_rawgeti(L, index, field + 1);
  raise_expected(L, lua_gettop(L), what, expected);
}

void item_check(lua_State *L, int index, const char *what, Type type, void *bytes) {
  if (!item_fits(L, index, type, bytes)) item_raise_misfit(L, index, what, type);
}

static Type natural_scalar(lua_State *L, int index, const char *what) {
  if (lua_isboolean(L, index)) return type_of(SCALAR_BOOL);
  if (lua_type(L, index) != LUA_TNUMBER)
    raise_expected(L, index, what, "a number, a boolean or a flat list of those");
  return type_of(lua_isinteger(L, index) ? SCALAR_I64 : SCALAR_F64);
}

Type item_natural_type(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  if (!lua_istable(L, index) || lua_rawlen(L, index) == 0) return natural_scalar(L, index, what);
  Type type = {0};
  for (lua_Unsigned i = 1; i <= lua_rawlen(L, index); i++) {
    lua_rawgeti(L, index, (lua_Integer)i);
    raise_on_error(L, type_append(&type, natural_scalar(L, -1, what)));
    lua_pop(L, 1);
  }
  return type;
}
