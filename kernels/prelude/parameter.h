/* How users' code tells gpush its parameter types, and how a native function is called. This is
 * both C and C++, and its names are prefixed because they share a file with the user's. */
#pragma once

typedef enum GpushKind {
  GPUSH_OTHER,          /* Nothing that Lua can give or take. */
  GPUSH_VOID,           /* Only as a result. */
  GPUSH_SCALAR,         /* The detail is a Scalar of kernels/expr/type.h. */
  GPUSH_TYPED_POINTER,  /* The detail is the Scalar pointed to. */
  GPUSH_OPAQUE_POINTER, /* The detail is the alignment needed. */
  GPUSH_STREAM,
  GPUSH_STATUS, /* A cudaError_t. */
  GPUSH_KINDS,  /* A type's code is its kind + GPUSH_KINDS * its detail. */
} GpushKind;

/* With no arguments, the entry point only gives the codes: the result's, then the parameters'. */
typedef struct GpushNativeCall {
  void **arguments;
  void *result;
  const int *codes;
  int code_count;
} GpushNativeCall;
