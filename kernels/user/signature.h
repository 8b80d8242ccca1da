/* The parameter and result types of a user's function (kernels/prelude/signature.cuh). */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/prelude/parameter.h"

enum { MAX_PARAMETERS = 64 };

typedef struct Parameter {
  GpushKind kind;
  Scalar scalar; /* The type of a scalar, or the type that a typed pointer points to. */
  int alignment; /* The alignment that an opaque pointer needs. */
  bool is_half;  /* Whether an opaque pointer points to 16-bit floats. */
  bool is_const; /* It is a pointer to const. */
} Parameter;

typedef struct UserSignature {
  Parameter result;
  int count;         /* The number of parameters that the caller gives. */
  bool takes_stream; /* Whether a cudaStream_t parameter follows them. */
  Parameter parameters[MAX_PARAMETERS];
} UserSignature;

/* Both fail for a signature that Lua cannot call. `name` is the function's, for the error
 * message. */
Error *signature_from_codes(const char *name, const int *codes, int count,
                            UserSignature *signature);
Error *signature_from_symbol(const char *name, const char *mangled, UserSignature *signature);
