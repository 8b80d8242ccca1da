/* Matches a call's arguments to a form of its function: a row of the algorithm table. */
#pragma once

#include "kernels/runtime/algorithm.h"

#include <lua.h>

/* A function's first row in the table. */
typedef const Algorithm *const *Forms;

int count_forms(Forms forms);

/* Call this first: the two functions below look for the options in the last argument. */
void drop_trailing_nils(lua_State *L);

/* The form whose choosing operand the call gives, or else the plain one. */
const Algorithm *choose_form(lua_State *L, Forms forms);

/* Checks the number of arguments and the names of the options. Returns the options' index. */
int check_arguments(lua_State *L, Forms forms, const Algorithm *algorithm);

/* Whether the operand is an output that the option `out` gives. */
bool is_given_by_out(const Operand *operand);
