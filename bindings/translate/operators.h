/* Lua's operators, on the translator's values. */
#pragma once

#include "bindings/translate/value.h"

/* Arithmetic, bitwise operators and shifts, and the functions of two numbers that are typed like
 * them, such as math.min. */
Value operator_binary(Translator *translator, Operation operation, Value a, Value b);

/* `operation` is DO_NEGATE, DO_BIT_NOT, DO_ABSOLUTE or DO_NOT. */
Value operator_unary(Translator *translator, Operation operation, Value a);

/* `operation` is DO_LESS, DO_LESS_EQUAL or DO_EQUAL. Returns a bool step. */
int operator_compare(Translator *translator, Operation operation, Value a, Value b);

/* Converts a number to an integer. A float that is not whole is a fault, as it is an error in
 * Lua. */
Value operator_to_integer(Translator *translator, Value number);
