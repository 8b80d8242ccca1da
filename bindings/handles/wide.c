#include "bindings/handles/wide.h"

#include <math.h>

void wide_push(lua_State *L, Wide value) {
  lua_createtable(L, 2, 0);
  lua_pushinteger(L, (lua_Integer)(uint64_t)(value >> 64));
  lua_rawseti(L, -2, 1);
  lua_pushinteger(L, (lua_Integer)(uint64_t)value);
  lua_rawseti(L, -2, 2);
}

void wide_print(luaL_Buffer *text, Scalar scalar, Wide value) {
  char digits[sizeof "340282366920938463463374607431768211455"], *end = digits + sizeof digits;
  char *first = end;
  if (wide_less(scalar, value, 0)) {
    luaL_addchar(text, '-');
    value = -value;
  }
  do *--first = (char)('0' + (int)(value % 10));
  while (value /= 10);
  luaL_addlstring(text, first, (size_t)(end - first));
}

static double lowest_of(Scalar scalar) { return scalar == SCALAR_I128 ? -0x1p127 : 0; }
static double limit_of(Scalar scalar) { return scalar == SCALAR_I128 ? 0x1p127 : 0x1p128; }

Wide wide_saturate(Scalar scalar, double number) {
  if (isnan(number)) return 0;
  if (number <= lowest_of(scalar)) return wide_min(scalar);
  if (number >= limit_of(scalar)) return ~wide_min(scalar);
  return number < 0 ? -(Wide)-number : (Wide)number;
}

static bool read_half(lua_State *L, int list, int key, int64_t *half) {
  lua_rawgeti(L, list, key);
  bool is_whole = to_whole(L, -1, half);
  lua_pop(L, 1);
  return is_whole;
}

bool wide_from_lua(lua_State *L, int index, Scalar scalar, Wide *value) {
  if (lua_isinteger(L, index)) {
    *value = (Wide)lua_tointeger(L, index);
    return true;
  }
  if (lua_type(L, index) == LUA_TNUMBER) {
    double number = lua_tonumber(L, index);
    *value = wide_saturate(scalar, number);
    return floor(number) == number && number >= lowest_of(scalar) && number < limit_of(scalar);
  }
  int64_t high = 0, low = 0;
  bool is_pair = lua_istable(L, index) && lua_rawlen(L, index) == 2 &&
                 read_half(L, index, 1, &high) && read_half(L, index, 2, &low);
  *value = wide_of_halves(high, low);
  return is_pair;
}
