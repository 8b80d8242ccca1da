/* Iterators that compute their items and read no memory. */
#pragma once

#include "bindings/calls/call.h"

/* Pushes start + i * step, for the optional numbers at `start` and `start + 1`. */
Handle *generator_push_counting(lua_State *L, int start);

/* The value at index `value` over and over, checked to fit the output at index `out`. */
const Iterator *generator_constant_for(Call *call, int value, int out);

/* The same, checked to fit `type`. */
const Iterator *generator_constant(Call *call, int value, const char *what, Type type);
