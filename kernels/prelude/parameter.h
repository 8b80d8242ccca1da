/* The interface between gpush and users' compiled code: the codes of parameter types, and the call
 * of a native function. Valid as C and as C++. Names are prefixed because users' code is compiled
 * together with this file. */
#pragma once

/* A type's code is its kind + GPUSH_KINDS * its detail. An array's code is followed by the codes of
 * its item. A struct's is followed by its size, and then by each member's offset and codes. */
typedef enum GpushKind {
  GPUSH_OTHER,          /* A type that Lua can neither pass nor receive. */
  GPUSH_VOID,           /* Only as a result. */
  GPUSH_SCALAR,         /* The detail is a Scalar of kernels/expr/type.h. */
  GPUSH_TYPED_POINTER,  /* The detail is the Scalar pointed to. */
  GPUSH_OPAQUE_POINTER, /* The detail is the alignment needed. */
  GPUSH_HALF_POINTER,   /* An opaque pointer to half, bfloat16 or a pair of either. */
  GPUSH_STREAM,
  GPUSH_STATUS, /* A cudaError_t. */
  GPUSH_TENSOR_MAP,
  GPUSH_BYTES,  /* A type of which only the size is known. The detail is that size. */
  GPUSH_ARRAY,  /* The detail is the number of items. */
  GPUSH_STRUCT, /* The detail is the number of members. */
  GPUSH_KINDS,
} GpushKind;

/* The most bytes that a kernel's parameters can have, and the strictest alignment that gpush gives
 * an argument. */
enum { GPUSH_MAX_BYTES = 32764, GPUSH_MAX_ALIGNMENT = 128 };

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
