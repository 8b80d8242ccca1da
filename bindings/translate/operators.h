/* Lua's operators, on the translator's values. */
#pragma once

#include "bindings/translate/value.h"

/* Arithmetic, bitwise operators, shifts, and the two-number functions that are typed like them. */
Value operator_binary(Translator *translator, Operation operation, Value a, Value b);

/* DO_NEGATE, DO_BIT_NOT, DO_ABSOLUTE or DO_NOT. */
Value operator_unary(Translator *translator, Operation operation, Value a);

/* DO_LESS, DO_LESS_EQUAL or DO_EQUAL. Gives a bool step. */
int operator_compare(Translator *translator, Operation operation, Value a, Value b);

/* For a number. A float that is not whole is a fault, as in Lua. */
Value operator_to_integer(Translator *translator, Value number);
