/* The parameter and result types of a user's function (kernels/prelude/signature.cuh). */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/prelude/parameter.h"

enum { MAX_PARAMETERS = 64 };

typedef struct Parameter {
  GpushKind kind;
  Scalar scalar; /* Of a scalar or a typed pointer. */
  int alignment; /* Of an opaque pointer. */
} Parameter;

typedef struct UserSignature {
  Parameter result;
  int count;         /* Of the parameters that the caller gives. */
  bool takes_stream; /* One more follows those. */
  Parameter parameters[MAX_PARAMETERS];
} UserSignature;

/* These refuse what cannot be called from Lua. `name` is the function's, for the message. */
Error *signature_from_codes(const char *name, const int *codes, int count,
                            UserSignature *signature);
Error *signature_from_symbol(const char *name, const char *mangled, UserSignature *signature);
