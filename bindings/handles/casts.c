#include "bindings/handles/casts.h"

#include "bindings/core/api.h"
#include "bindings/handles/item.h"
#include "bindings/handles/wide.h"

#include <math.h>

static Word saturate(double number, Scalar scalar) {
  double highest = (double)(uint64_t)scalar_max(scalar);
  if (isnan(number)) return (Word){0};
  if (number <= (double)scalar_min(scalar)) return (Word){.integer = scalar_min(scalar)};
  if (number >= highest) return (Word){.integer = scalar_max(scalar)};
  return number < 0 ? (Word){.integer = (int64_t)number} : (Word){.bits = (uint64_t)number};
}

static Word convert_integer(int64_t integer, Scalar scalar) {
  if (scalar == SCALAR_BOOL) return (Word){.bits = integer != 0};
  if (scalar_is_float(scalar)) return (Word){.number = scalar_prepare_rounding(scalar, integer)};
  return (Word){.integer = integer};
}

static Word convert_float(double number, Scalar scalar) {
  if (scalar == SCALAR_BOOL) return (Word){.bits = number != 0};
  return scalar_is_float(scalar) ? (Word){.number = number} : saturate(number, scalar);
}

static Wide cast_to_wide(lua_State *L, Scalar scalar) {
  if (!lua_isnoneornil(L, 2)) {
    int64_t high = check_whole(L, 1, "the high half");
    return wide_of_halves(high, check_whole(L, 2, "the low half"));
  }
  if (lua_isboolean(L, 1)) return (Wide)lua_toboolean(L, 1);
  if (lua_isinteger(L, 1)) return (Wide)lua_tointeger(L, 1);
  return wide_saturate(scalar, check_number(L, 1, "the value"));
}

/* Converts as a store on the device does. */
static int cast(lua_State *L) {
  Scalar scalar = (Scalar)lua_tointeger(L, lua_upvalueindex(2));
  if (scalar_is_wide(scalar)) {
    wide_push(L, cast_to_wide(L, scalar));
    return 1;
  }
  Word value, stored = {0};
  if (lua_isboolean(L, 1))
    value = convert_integer(lua_toboolean(L, 1), scalar);
  else if (lua_isinteger(L, 1))
    value = convert_integer(lua_tointeger(L, 1), scalar);
  else
    value = convert_float(check_number(L, 1, "the value"), scalar);
  scalar_store(scalar, value, &stored);
  item_push(L, type_of(scalar), &stored);
  return 1;
}

bool is_cast(lua_State *L, int index, Scalar *scalar) {
  if (lua_tocfunction(L, index) != cast) return false;
  lua_getupvalue(L, index, 2);
  *scalar = (Scalar)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return true;
}

void add_casts(lua_State *L) {
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
    lua_pushstring(L, scalar_name(scalar));
    lua_pushinteger(L, scalar);
    lua_pushcclosure(L, cast, 2);
    lua_setfield(L, -2, scalar_name(scalar));
  }
}

static int size_of(lua_State *L) {
  expect_arguments(L, 1);
  lua_pushinteger(L, type_size(check_type(L, 1, "the type")));
  return 1;
}

const luaL_Reg type_functions[] = {{"sizeof", size_of}, {NULL, NULL}};
