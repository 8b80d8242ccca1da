#pragma once

/* The C++ declaration that a symbol stands for, which the caller frees. NULL if the symbol is not a
 * mangled name. */
char *demangle(const char *symbol);
