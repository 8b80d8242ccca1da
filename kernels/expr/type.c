#include "kernels/expr/type.h"

#include "kernels/support/integers.h"
#include "kernels/support/spelling.h"

#include <stdio.h>
#include <string.h>

#define TRAITS(ID, name, size, alignment, class, digits, computes, sums, npy, dlpack, ...)         \
  {#name,                                                                                          \
   size,                                                                                           \
   alignment,                                                                                      \
   GPUSH_##class,                                                                                  \
   digits,                                                                                         \
   (Scalar)gpush_row_##computes,                                                                   \
   (Scalar)gpush_row_##sums,                                                                       \
   npy,                                                                                            \
   dlpack,                                                                                         \
   {#name, __VA_ARGS__}},
static const ScalarTraits scalars[SCALAR_COUNT] = {GPUSH_SCALARS(TRAITS)};

const ScalarTraits *scalar_traits(Scalar scalar) { return &scalars[scalar]; }

int64_t scalar_max(Scalar scalar) { return (int64_t)(UINT64_MAX >> (64 - scalars[scalar].digits)); }

int64_t scalar_min(Scalar scalar) {
  return scalars[scalar].class == GPUSH_SIGNED ? ~scalar_max(scalar) : 0;
}

enum { MAX_SPELLING_LENGTH = 40 };

static const char blanks[] = " \t\r\n";

void type_list_spellings(const char **spellings) {
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
    for (int i = 0; i < SCALAR_MAX_SPELLINGS && scalars[scalar].spellings[i]; i++)
      *spellings++ = scalars[scalar].spellings[i];
  *spellings = NULL;
}

static Error *parse_scalar(const char *text, size_t length, Scalar *scalar, TypeName *unknown) {
  TypeName name = {""};
  for (size_t i = 0, kept = 0; i < length && kept < MAX_SPELLING_LENGTH; i++)
    if (!strchr(blanks, text[i])) name.text[kept++] = spelling_lower(text[i]);
  for (*scalar = 0; *scalar < SCALAR_COUNT; ++*scalar)
    for (int i = 0; i < SCALAR_MAX_SPELLINGS && scalars[*scalar].spellings[i]; i++)
      if (strcmp(name.text, scalars[*scalar].spellings[i]) == 0) return NULL;
  *unknown = name;
  return error_new("unknown type '%s'", name.text);
}

static Error *parse_tuple(const char *text, Type *type, TypeName *unknown) {
  const char *at = strchr(text, '(');
  *type = (Type){0};
  do {
    size_t length = strcspn(++at, ",()");
    if (at[length] == '(') return error_new("type '%s' nests tuples; list the fields flat", text);
    if (strspn(at, blanks) >= length) return error_new("type '%s' has an empty field", text);
    Scalar field = SCALAR_I8;
    TRY(parse_scalar(at, length, &field, unknown));
    TRY(type_append(type, type_of(field)));
    at += length;
  } while (*at == ',');
  if (*at == ')' && !at[1 + strspn(at + 1, blanks)]) return NULL;
  return error_new("type '%s' must end with its closing bracket, as \"(i32,f32)\" does", text);
}

Error *type_parse(const char *text, Type *type, TypeName *unknown) {
  if (text[strspn(text, blanks)] == '(') return parse_tuple(text, type, unknown);
  if (strchr(text, ',')) return error_new("a tuple type needs brackets: \"(%s)\"", text);
  Scalar scalar = SCALAR_I8;
  TRY(parse_scalar(text, strlen(text), &scalar, unknown));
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

Type type_of_sum(Type item) {
  for (int i = 0; i < item.count; i++) item.fields[i] = (uint8_t)scalars[item.fields[i]].sums_as;
  return item;
}

int type_argument_count(Type type, int count) {
  int arguments = count;
  for (int i = 0; i < count; i++) arguments += scalar_is_wide(type.fields[i]);
  return arguments;
}

bool type_converts(Type a, Type b) {
  return a.count == b.count || a.count == type_argument_count(b, b.count) ||
         b.count == type_argument_count(a, a.count);
}

bool type_equal(Type a, Type b) { return memcmp(&a, &b, sizeof a) == 0; }

static int align_up(int bytes, int alignment) { return (bytes + alignment - 1) & -alignment; }

int type_alignment(Type type) {
  int alignment = 1;
  for (int i = 0; i < type.count; i++)
    alignment = (int)max_of(alignment, scalars[type.fields[i]].alignment);
  return alignment;
}

int type_offset(Type type, int field) {
  int offset = 0;
  for (int i = 1; i <= field; i++)
    offset = align_up(offset + scalar_size(type.fields[i - 1]), scalars[type.fields[i]].alignment);
  return offset;
}

int type_size(Type type) {
  if (!type.tuple) return scalar_size(type.fields[0]);
  int last = type.count - 1;
  return align_up(type_offset(type, last) + scalar_size(type.fields[last]), type_alignment(type));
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

int type_size_with_integer(Type type, int integer_bytes) {
  int64_t alignment = max_of(type_alignment(type), integer_bytes);
  return (int)(round_up(type_size(type), alignment) + alignment);
}
