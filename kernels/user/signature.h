/* The parameter and result types of a user's function (kernels/prelude/signature.cuh). */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/prelude/parameter.h"
#include "kernels/support/text.h"

/* A struct whose members do not fit in MAX_MEMBERS, with those of earlier ones, is only bytes. */
enum { MAX_PARAMETERS = 128, MAX_MEMBERS = 384 };

/* The type of a parameter, of a struct's member, or of an array's item. */
typedef struct Parameter {
  GpushKind kind;
  Scalar scalar; /* The type of a scalar, or the type that a typed pointer points to. */
  int alignment; /* The alignment that an opaque pointer needs. */
  bool is_half;  /* Whether an opaque pointer points to 16-bit floats. */
  bool is_const; /* It is a pointer to const. */
  int size;      /* Only for bytes, an array or a struct: use parameter_size. */
  int offset;    /* Of a member, in its struct. */
  int count;     /* A struct's members, or an array's items. */
  int first;     /* Where those members, or that item, are in the signature's `members`. */
} Parameter;

typedef struct UserSignature {
  Parameter result;
  int count;         /* The number of parameters that the caller gives. */
  bool takes_stream; /* Whether a cudaStream_t parameter follows them. */
  Parameter parameters[MAX_PARAMETERS];
  int member_count;
  Parameter members[MAX_MEMBERS];
} UserSignature;

/* Reads a native function's signature, and fails if Lua cannot call it. `name` is the function's,
 * for the error message. */
Error *signature_from_codes(const char *name, const int *codes, int count,
                            UserSignature *signature);

/* Reads a kernel's signature from the mangled name of gpush_user::encode_in_name. */
Error *signature_from_symbol(const char *name, const char *mangled, UserSignature *signature);

/* Appends the text that must come before a kernel's source. `code` is that source, with the user's
 * own headers. */
void signature_write_prelude(const char *code, Text *source);

int parameter_size(const Parameter *parameter);

static inline bool parameter_is_pointer(const Parameter *parameter) {
  return parameter->kind == GPUSH_TYPED_POINTER || parameter->kind == GPUSH_OPAQUE_POINTER;
}

static inline bool parameter_is_list(const Parameter *parameter) {
  return parameter->kind == GPUSH_STRUCT || parameter->kind == GPUSH_ARRAY;
}

/* The type of a struct's member or an array's item, and its offset. `index` counts from 0. */
const Parameter *signature_part(const UserSignature *signature, const Parameter *list, int index,
                                int *offset);
