/* Item types: scalars, and flat tuples of scalars with C struct layout. */
#pragma once

#include "kernels/prelude/scalars.h"
#include "kernels/support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* SCALAR_I8, SCALAR_F32 and so on: one for each row of kernels/prelude/scalars.h. */
#define ENUMERATOR(ID, ...) SCALAR_##ID,
typedef enum Scalar { GPUSH_SCALARS(ENUMERATOR) SCALAR_COUNT } Scalar;
#undef ENUMERATOR

/* A union is as large as its largest member, so these find the maximum over all rows. */
#define BYTES_OF_VALUE(ID, name, size, ...) char of_##ID[size];
#define BYTES_OF_NAME(ID, name, ...) char of_##ID[sizeof #name];
enum {
  SCALAR_MAX_SIZE = sizeof(union {GPUSH_SCALARS(BYTES_OF_VALUE)}),
  SCALAR_MAX_NAME_SIZE = sizeof(union {GPUSH_SCALARS(BYTES_OF_NAME)}), /* With its terminator. */
};
#undef BYTES_OF_VALUE
#undef BYTES_OF_NAME

enum { SCALAR_MAX_SPELLINGS = 5 };

/* A row of kernels/prelude/scalars.h, which explains the columns. */
typedef struct ScalarTraits {
  const char *name;
  int size, alignment;
  GpushClass class;
  int digits;
  Scalar computes_as, sums_as;
  const char *npy_code;
  int dlpack_code;
  const char *spellings[SCALAR_MAX_SPELLINGS]; /* The name, then the aliases. */
} ScalarTraits;

enum { TYPE_MAX_FIELDS = 32, TYPE_MAX_SIZE = SCALAR_MAX_SIZE * TYPE_MAX_FIELDS };

/* A scalar type has one field. Unused fields are zero, so types compare and hash as bytes. */
typedef struct Type {
  uint8_t count;
  bool tuple;
  uint8_t fields[TYPE_MAX_FIELDS];
} Type;

typedef struct TypeName {
  char text[sizeof "Tuple_" + (size_t)SCALAR_MAX_NAME_SIZE * TYPE_MAX_FIELDS];
} TypeName;

/* One argument of generated code. Every argument has eight bytes, so that C and C++ need not agree
 * on any padding. */
typedef union Word {
  int64_t integer;
  uint64_t bits;
  double number;
  void *pointer;
} Word;

/* The bits of an i128 or a u128. */
__extension__ typedef unsigned __int128 Wide;

const ScalarTraits *scalar_traits(Scalar scalar);

static inline const char *scalar_name(Scalar scalar) { return scalar_traits(scalar)->name; }
static inline int scalar_size(Scalar scalar) { return scalar_traits(scalar)->size; }
static inline int scalar_digits(Scalar scalar) { return scalar_traits(scalar)->digits; }

static inline bool scalar_is_integer(Scalar scalar) {
  GpushClass class = scalar_traits(scalar)->class;
  return class == GPUSH_SIGNED || class == GPUSH_UNSIGNED;
}
static inline bool scalar_is_float(Scalar scalar) {
  return scalar_traits(scalar)->class == GPUSH_FLOAT;
}

/* Whether the type has values above INT64_MAX. Lua holds those of u64 as negative integers. */
static inline bool scalar_exceeds_int64(Scalar scalar) {
  return scalar_is_integer(scalar) && scalar_digits(scalar) > 63;
}

/* Whether the type is an integer of 128 bits, and so takes two Words. */
static inline bool scalar_is_wide(Scalar scalar) { return scalar_digits(scalar) > 64; }

/* The range of an integer type or bool that is not wide. The maximum of u64 is given as its bits,
 * which read -1. */
int64_t scalar_min(Scalar scalar);
int64_t scalar_max(Scalar scalar);

static inline Type type_of(Scalar scalar) { return (Type){1, false, {(uint8_t)scalar}}; }

/* Appends the fields of `more`, and makes `type` a tuple. An empty tuple is {0}. */
Error *type_append(Type *type, Type more);

/* The type of `count` fields from `first` on. A single field gives a scalar type. */
Type type_part(Type type, int first, int count);

/* The number of arguments as which a device function gets the first `count` fields: one for each,
 * and two for a wide one. */
int type_argument_count(Type type, int count);

/* Whether a store converts one type to the other: they have as many fields, or one has a field for
 * each argument of the other. */
bool type_converts(Type a, Type b);

/* The type in which items are added up, field by field. */
Type type_of_sum(Type item);

bool type_equal(Type a, Type b);
int type_size(Type type);
int type_alignment(Type type);

/* The size of a struct that has an item and then an integer. */
int type_size_with_integer(Type type, int integer_bytes);

int type_offset(Type type, int field);

/* The type as users write it: "(i32,f64)". */
TypeName type_name(Type type);

/* The type as generated C++ names it: "Tuple_i32_f64". */
TypeName type_identifier(Type type);

/* If the error is that no scalar type has some name, that name is put in `unknown`. */
Error *type_parse(const char *text, Type *type, TypeName *unknown);

/* Lists every name and alias of a scalar type, and then NULL. */
enum { TYPE_SPELLINGS_SIZE = SCALAR_COUNT * SCALAR_MAX_SPELLINGS + 1 };
void type_list_spellings(const char **spellings);
