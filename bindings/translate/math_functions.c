/* The functions that gpush adds to Lua's math, as plain Lua calls them. library.c translates them
 * for the device. */
#include "bindings/core/api.h"

#include <math.h>

static int push_result_of(lua_State *L, double (*function)(double)) {
  lua_pushnumber(L, function(check_number(L, 1, "the value")));
  return 1;
}

static double reciprocal_root(double value) { return 1 / sqrt(value); }

static int call_erf(lua_State *L) { return push_result_of(L, erf); }
static int call_log1p(lua_State *L) { return push_result_of(L, log1p); }
static int call_expm1(lua_State *L) { return push_result_of(L, expm1); }
static int call_rsqrt(lua_State *L) { return push_result_of(L, reciprocal_root); }

static int call_fma(lua_State *L) {
  double a = check_number(L, 1, "the first factor"), b = check_number(L, 2, "the second factor");
  lua_pushnumber(L, fma(a, b, check_number(L, 3, "the addend")));
  return 1;
}

static int call_popcount(lua_State *L) {
  lua_pushinteger(L, __builtin_popcountll((uint64_t)check_whole(L, 1, "the value")));
  return 1;
}

static int call_clz(lua_State *L) {
  uint64_t bits = (uint64_t)check_whole(L, 1, "the value");
  lua_pushinteger(L, bits ? __builtin_clzll(bits) : 64);
  return 1;
}

const luaL_Reg math_functions[] = {
    {"erf", call_erf}, {"log1p", call_log1p},       {"expm1", call_expm1}, {"rsqrt", call_rsqrt},
    {"fma", call_fma}, {"popcount", call_popcount}, {"clz", call_clz},     {NULL, NULL},
};
