/* Writes a function's steps as C++, each integer in the narrowest type that gives Lua's result. */
#pragma once

#include "kernels/expr/code_widths.h"

/* Appends the body, or its quick form, and adds any new sequential reads to the function. */
void code_write_body(const Analysis *analysis, Function *function, Text *text);
