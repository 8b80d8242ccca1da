/* The signature of a prebuilt kernel, from types that are spelt out: by the user, or in the
 * kernel's mangled name. */
#pragma once

#include "kernels/user/signature.h"

/* Appends a parameter such as "i32", "const f32*", "void*", "(i32,f64)", "CUtensorMap" or
 * "bytes[24]" to the signature. */
Error *declared_add(UserSignature *signature, const char *text);

/* Fills in the signature from a C++ symbol, and returns whether that was possible. `sizes` has the
 * size of each of the `count` parameters, for the types that gpush does not know. */
bool declared_by_symbol(UserSignature *signature, const char *symbol, const int *sizes, int count);
