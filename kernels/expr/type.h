/* Item types: scalars, and flat tuples of scalars with C struct layout. */
#pragma once

#include "kernels/support/error.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum Scalar {
  SCALAR_I8,
  SCALAR_I16,
  SCALAR_I32,
  SCALAR_I64,
  SCALAR_U8,
  SCALAR_U16,
  SCALAR_U32,
  SCALAR_U64,
  SCALAR_F32,
  SCALAR_F64,
  SCALAR_BOOL,
  SCALAR_COUNT,
} Scalar;

enum { TYPE_MAX_FIELDS = 32, TYPE_MAX_SIZE = 8 * TYPE_MAX_FIELDS };

/* A scalar type has one field. Unused fields are zero, so types compare and hash as bytes. */
typedef struct Type {
  uint8_t count;
  bool tuple;
  uint8_t fields[TYPE_MAX_FIELDS];
} Type;

typedef struct TypeName {
  char text[5 * TYPE_MAX_FIELDS + 8];
} TypeName;

/* One argument of generated code. All are eight bytes, so no layout has padding to agree on. */
typedef union Word {
  int64_t integer;
  uint64_t bits;
  double number;
  void *pointer;
} Word;

const char *scalar_name(Scalar scalar);
int scalar_size(Scalar scalar);

/* The range of an integer type or bool. That of u64 is given as bits: 0 and -1. */
int64_t scalar_min(Scalar scalar);
int64_t scalar_max(Scalar scalar);

static inline bool scalar_is_integer(Scalar scalar) { return scalar <= SCALAR_U64; }
static inline bool scalar_is_float(Scalar scalar) {
  return scalar == SCALAR_F32 || scalar == SCALAR_F64;
}

static inline Type type_of(Scalar scalar) { return (Type){1, false, {(uint8_t)scalar}}; }

Error *type_parse(const char *text, Type *type);

/* Appends the fields of `more`, which makes `type` a tuple. Start from {0}. */
Error *type_append(Type *type, Type more);

/* The type of `count` fields from `first` on; a scalar if that is one field. */
Type type_part(Type type, int first, int count);

bool type_equal(Type a, Type b);
int type_size(Type type);
int type_alignment(Type type);
int type_offset(Type type, int field);

/* As users write it: "(i32,f64)". */
TypeName type_name(Type type);

/* As generated code spells it: "Tuple_i32_f64". */
TypeName type_identifier(Type type);
