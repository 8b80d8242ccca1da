/* Matches a call's arguments to one of its function's forms, which are rows of the algorithm table.
 */
#pragma once

#include "bindings/core/api.h"
#include "kernels/runtime/algorithm.h"

/* A function's first row in the table. */
typedef const Algorithm *const *Forms;

int count_forms(Forms forms);

/* The form whose choosing operand the call gives, or else the plain one. */
const Algorithm *choose_form(lua_State *L, Forms forms);

/* Checks the number of arguments and the names of the options. Returns the options' index. */
int check_arguments(lua_State *L, Forms forms, const Algorithm *algorithm);

bool is_given_by_out(const Operand *operand);
