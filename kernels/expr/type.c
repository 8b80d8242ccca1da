#include "kernels/expr/type.h"

#include "kernels/support/spelling.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *name;
  int size;
  int64_t min, max;
} scalars[SCALAR_COUNT] = {
    [SCALAR_I8] = {"i8", 1, INT8_MIN, INT8_MAX},
    [SCALAR_I16] = {"i16", 2, INT16_MIN, INT16_MAX},
    [SCALAR_I32] = {"i32", 4, INT32_MIN, INT32_MAX},
    [SCALAR_I64] = {"i64", 8, INT64_MIN, INT64_MAX},
    [SCALAR_U8] = {"u8", 1, 0, UINT8_MAX},
    [SCALAR_U16] = {"u16", 2, 0, UINT16_MAX},
    [SCALAR_U32] = {"u32", 4, 0, UINT32_MAX},
    [SCALAR_U64] = {"u64", 8, 0, -1},
    [SCALAR_F32] = {"f32", 4, 0, 0},
    [SCALAR_F64] = {"f64", 8, 0, 0},
    [SCALAR_BOOL] = {"bool", 1, 0, 1},
};

enum { MAX_SPELLINGS = 5, MAX_SPELLING_LENGTH = 24 };

/* In lower case and without spaces, as they are compared. */
static const char *const spellings[SCALAR_COUNT][MAX_SPELLINGS] = {
    [SCALAR_I8] = {"i8", "int8", "int8_t", "signedchar"},
    [SCALAR_I16] = {"i16", "int16", "int16_t", "short"},
    [SCALAR_I32] = {"i32", "int32", "int32_t", "int"},
    [SCALAR_I64] = {"i64", "int64", "int64_t", "longlong"},
    [SCALAR_U8] = {"u8", "uint8", "uint8_t", "byte", "unsignedchar"},
    [SCALAR_U16] = {"u16", "uint16", "uint16_t", "unsignedshort"},
    [SCALAR_U32] = {"u32", "uint32", "uint32_t", "unsigned", "unsignedint"},
    [SCALAR_U64] = {"u64", "uint64", "uint64_t", "size_t", "unsignedlonglong"},
    [SCALAR_F32] = {"f32", "float32", "float"},
    [SCALAR_F64] = {"f64", "float64", "double"},
    [SCALAR_BOOL] = {"bool", "boolean"},
};

const char *scalar_name(Scalar scalar) { return scalars[scalar].name; }
int scalar_size(Scalar scalar) { return scalars[scalar].size; }
int64_t scalar_min(Scalar scalar) { return scalars[scalar].min; }
int64_t scalar_max(Scalar scalar) { return scalars[scalar].max; }

static const char blanks[] = " \t\r\n";

static Error *parse_scalar(const char *text, size_t length, Scalar *scalar) {
  char name[MAX_SPELLING_LENGTH + 1] = "";
  for (size_t i = 0, kept = 0; i < length && kept < MAX_SPELLING_LENGTH; i++)
    if (!strchr(blanks, text[i])) name[kept++] = spelling_lower(text[i]);

  const char *known[SCALAR_COUNT * MAX_SPELLINGS + 1] = {0};
  int count = 0;
  for (*scalar = 0; *scalar < SCALAR_COUNT; ++*scalar)
    for (int i = 0; i < MAX_SPELLINGS && spellings[*scalar][i]; i++) {
      if (strcmp(name, spellings[*scalar][i]) == 0) return NULL;
      known[count++] = spellings[*scalar][i];
    }
  return error_new("unknown type '%s'; did you mean '%s'?", name, spelling_nearest(name, known));
}

static Error *parse_tuple(const char *text, Type *type) {
  const char *at = strchr(text, '(');
  *type = (Type){0};
  do {
    size_t length = strcspn(++at, ",()");
    if (at[length] == '(') return error_new("type '%s' nests tuples; list the fields flat", text);
    if (strspn(at, blanks) >= length) return error_new("type '%s' has an empty field", text);
    Scalar field = SCALAR_I8;
    TRY(parse_scalar(at, length, &field));
    TRY(type_append(type, type_of(field)));
    at += length;
  } while (*at == ',');
  if (*at == ')' && !at[1 + strspn(at + 1, blanks)]) return NULL;
  return error_new("type '%s' must end with its closing bracket, as \"(i32,f32)\" does", text);
}

Error *type_parse(const char *text, Type *type) {
  if (text[strspn(text, blanks)] == '(') return parse_tuple(text, type);
  if (strchr(text, ',')) return error_new("a tuple type needs brackets: \"(%s)\"", text);
  Scalar scalar = SCALAR_I8;
  TRY(parse_scalar(text, strlen(text), &scalar));
  *type = type_of(scalar);
  return NULL;
}

Error *type_append(Type *type, Type more) {
  if (type->count + more.count > TYPE_MAX_FIELDS)
    return error_new("a tuple can have at most %d fields", TYPE_MAX_FIELDS);
  memcpy(type->fields + type->count, more.fields, more.count);
  type->count += more.count;
  type->tuple = true;
  return NULL;
}

Type type_part(Type type, int first, int count) {
  Type part = {(uint8_t)count, count > 1, {0}};
  memcpy(part.fields, type.fields + first, (size_t)count);
  return part;
}

bool type_equal(Type a, Type b) { return memcmp(&a, &b, sizeof a) == 0; }

static int round_up(int bytes, int alignment) { return (bytes + alignment - 1) & -alignment; }

int type_alignment(Type type) {
  int widest = 1;
  for (int i = 0; i < type.count; i++)
    if (scalar_size(type.fields[i]) > widest) widest = scalar_size(type.fields[i]);
  return widest;
}

int type_offset(Type type, int field) {
  int offset = 0;
  for (int i = 1; i <= field; i++)
    offset = round_up(offset + scalar_size(type.fields[i - 1]), scalar_size(type.fields[i]));
  return offset;
}

int type_size(Type type) {
  int last = type.count - 1;
  return round_up(type_offset(type, last) + scalar_size(type.fields[last]), type_alignment(type));
}

static TypeName join_fields(Type type, const char *open, const char *between, const char *close) {
  TypeName name;
  char *end = stpcpy(name.text, type.tuple ? open : "");
  for (int i = 0; i < type.count; i++)
    end = stpcpy(stpcpy(end, i ? between : ""), scalar_name(type.fields[i]));
  stpcpy(end, type.tuple ? close : "");
  return name;
}

TypeName type_name(Type type) { return join_fields(type, "(", ",", ")"); }

TypeName type_identifier(Type type) {
  if (type_equal(type, type_of(SCALAR_BOOL))) return (TypeName){"flag"};
  return join_fields(type, "Tuple_", "_", "");
}
