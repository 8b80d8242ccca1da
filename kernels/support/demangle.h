/* Turns C++ symbols back into declarations. */
#pragma once

/* The C++ declaration that a symbol stands for, which the caller frees. NULL if the symbol is not a
 * mangled name. */
char *demangle(const char *symbol);

/* Like demangle, without the scopes that source code has no names for: anonymous namespaces, and
 * those in which nvcc and NVRTC put static functions and variables. */
char *demangle_as_source(const char *symbol);
