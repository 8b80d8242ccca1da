/* The 128-bit integers as Lua values. Lua holds one as the list {high, low}, whose halves have the
 * bits of two integers. */
#pragma once

#include "bindings/core/arguments.h"

static inline Wide wide_of_halves(int64_t high, int64_t low) {
  return (Wide)(uint64_t)high << 64 | (uint64_t)low;
}

/* The least value of i128 or u128. Its complement is the greatest. */
static inline Wide wide_min(Scalar scalar) { return (Wide)(scalar == SCALAR_I128) << 127; }

static inline bool wide_less(Scalar scalar, Wide a, Wide b) {
  return a - wide_min(scalar) < b - wide_min(scalar);
}

void wide_push(lua_State *L, Wide value);

/* Appends the value in decimal. */
void wide_print(luaL_Buffer *text, Scalar scalar, Wide value);

/* Reads {high, low}, an integer, which is extended by its sign, or a whole float in the type's
 * range. Returns false for anything else. */
bool wide_from_lua(lua_State *L, int index, Scalar scalar, Wide *value);

/* Converts as a store on the device does: truncates, clamps, and gives 0 for NaN. */
Wide wide_saturate(Scalar scalar, double number);
