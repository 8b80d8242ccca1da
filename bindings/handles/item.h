/* Conversions between Lua values and the bytes of items. A tuple is a Lua list, a u64 is the
 * Lua integer with the same bits, and wide.h has the 128-bit integers. */
#pragma once

#include "bindings/core/arguments.h"

void item_push(lua_State *L, Type type, const void *bytes);

/* Appends an item for display: a u64 as unsigned, and an f32 with the fewest digits that identify
 * it. */
void item_print(luaL_Buffer *text, Type type, const void *bytes);

/* Converts a Lua value into `bytes`, and raises an error if it does not fit the type. A float type
 * accepts any number, and rounds it. */
void item_check(lua_State *L, int index, const char *what, Type type, void *bytes);

/* The two halves of item_check, for a caller that builds `what` only if the value does not fit. */
bool item_fits(lua_State *L, int index, Type type, void *bytes);
_Noreturn void item_raise_misfit(lua_State *L, int index, const char *what, Type type);

/* The type that a value has if none is given: i64, f64, bool, or a tuple of those. */
Type item_natural_type(lua_State *L, int index, const char *what);

/* Convert between a scalar's bytes and a Word, which holds an integer widened to 64 bits or a float
 * as an f64. A store wraps an integer and rounds a float. The type must not be wide. */
Word scalar_load(Scalar scalar, const void *bytes);
void scalar_store(Scalar scalar, Word value, void *bytes);

/* The f64 to give scalar_store for a float type, so that `exact` is rounded only once in all. */
double scalar_prepare_rounding(Scalar scalar, long double exact);
