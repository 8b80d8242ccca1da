/* The interface between gpush and users' compiled code: the codes of parameter types, and the call
 * of a native function. Valid as C and as C++. Names are prefixed because users' code is compiled
 * together with this file. */
#pragma once

typedef enum GpushKind {
  GPUSH_OTHER,          /* A type that Lua can neither pass nor receive. */
  GPUSH_VOID,           /* Only as a result. */
  GPUSH_SCALAR,         /* The detail is a Scalar of kernels/expr/type.h. */
  GPUSH_TYPED_POINTER,  /* The detail is the Scalar pointed to. */
  GPUSH_OPAQUE_POINTER, /* The detail is the alignment needed. */
  GPUSH_HALF_POINTER,   /* An opaque pointer to half, bfloat16 or a pair of either. */
  GPUSH_STREAM,
  GPUSH_STATUS, /* A cudaError_t. */
  GPUSH_KINDS,  /* A type's code is its kind + GPUSH_KINDS * its detail. */
} GpushKind;

/* Added to the code of a pointer to const. */
enum { GPUSH_CONST = 1 << 24 };

/* If `arguments` is null, the entry point calls nothing. It only fills in the codes: the result's
 * first, then the parameters'. */
typedef struct GpushNativeCall {
  void **arguments;
  void *result;
  const int *codes;
  int code_count;
} GpushNativeCall;
