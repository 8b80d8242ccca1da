#include "kernels/user/declared.h"

#include "kernels/backend/backend.h"
#include "kernels/support/demangle.h"
#include "kernels/user/tokens.h"

#include <stdio.h>
#include <stdlib.h>

/* A type without its qualifiers, stars and white space. */
typedef struct Spelling {
  char base[256];
  int stars;
  bool is_const;
} Spelling;

static Spelling read_spelling(const char *text, const char *end) {
  Spelling spelling = {0};
  for (CxxToken token = token_first(text); token.length && token.start < end;
       token = token_after(token)) {
    size_t length = strlen(spelling.base);
    if (token_is(token, "const"))
      spelling.is_const |= spelling.stars == 0;
    else if (token_is(token, "*"))
      spelling.stars++;
    else if (!token_is(token, "volatile") && !token_is(token, "__restrict__"))
      (void)snprintf(spelling.base + length, sizeof spelling.base - length, "%.*s", token.length,
                     token.start);
  }
  return spelling;
}

/* Parses one of gpush's types, or a C++ name for a scalar that type_parse does not know. */
static Error *parse_items(const char *base, Type *type) {
  static const char *const names[][2] = {
      {"long", "i64"}, {"unsignedlong", "u64"}, {"__half", "f16"}, {"__nv_bfloat16", "bf16"}};
  for (int i = 0; i < COUNT_OF(names); i++)
    if (strcmp(base, names[i][0]) == 0) base = names[i][1];
  if (strcmp(base, "char") == 0) base = (char)-1 < 0 ? "i8" : "u8";
  return type_parse(base, type, &(TypeName){""});
}

static Parameter opaque_pointer(const Spelling *spelling, int alignment) {
  return (Parameter){GPUSH_OPAQUE_POINTER, .alignment = alignment,
                     .is_const = spelling->is_const && spelling->stars == 1};
}

static Parameter tuple_by_value(UserSignature *signature, Type type) {
  Parameter tuple = {GPUSH_BYTES, .size = type_size(type)};
  if (type.count > MAX_MEMBERS - signature->member_count) return tuple;
  tuple.kind = GPUSH_STRUCT;
  tuple.count = type.count;
  tuple.first = signature->member_count;
  for (int i = 0; i < type.count; i++)
    signature->members[signature->member_count++] =
        (Parameter){GPUSH_SCALAR, type.fields[i], .offset = type_offset(type, i)};
  return tuple;
}

static Error *parse(UserSignature *signature, const Spelling *spelling, Parameter *parameter) {
  const char *base = spelling->base;
  char *end = NULL;
  long bytes = text_starts_with(base, "bytes[") ? strtol(base + strlen("bytes["), &end, 10) : 0;
  Type type;
  if (spelling->stars > 1 || (spelling->stars == 1 && strcmp(base, "void") == 0)) {
    *parameter = opaque_pointer(spelling, spelling->stars > 1 ? (int)sizeof(void *) : 1);
  } else if (!spelling->stars &&
             (!strcmp(base, "CUtensorMap") || !strcmp(base, "CUtensorMap_st"))) {
    *parameter = (Parameter){.kind = GPUSH_TENSOR_MAP};
  } else if (!spelling->stars && bytes > 0 && bytes <= GPUSH_MAX_BYTES && strcmp(end, "]") == 0) {
    *parameter = (Parameter){GPUSH_BYTES, .size = (int)bytes};
  } else {
    TRY(parse_items(base, &type));
    if (spelling->stars && type.tuple)
      *parameter = opaque_pointer(spelling, type_alignment(type));
    else if (spelling->stars)
      *parameter = (Parameter){GPUSH_TYPED_POINTER, type.fields[0], .is_const = spelling->is_const};
    else
      *parameter = type.tuple ? tuple_by_value(signature, type)
                              : (Parameter){GPUSH_SCALAR, .scalar = type.fields[0]};
  }
  return NULL;
}

Error *declared_add(UserSignature *signature, const char *text) {
  if (signature->count == MAX_PARAMETERS)
    return error_new("parameters can have at most %d items", MAX_PARAMETERS);
  Spelling spelling = read_spelling(text, strchr(text, '\0'));
  Error *failure = parse(signature, &spelling, &signature->parameters[signature->count++]);
  if (!failure) return NULL;
  Error *error = error_new("parameters[%d] must be a type such as \"i32\", \"const f32*\", "
                           "\"void*\", \"CUtensorMap\" or \"bytes[24]\", got '%s'",
                           signature->count, text);
  error_free(failure);
  return error;
}

static const char *end_of_parameter(const char *at) {
  for (int depth = 0; *at && (depth > 0 || !strchr(",)", *at)); at++)
    depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
  return at;
}

/* A pointer to a type that gpush does not know takes any buffer. It is held to the alignment of
 * CUDA's widest vectors, since its own is unknown. */
static void add_from_declaration(UserSignature *signature, const char *text, const char *end,
                                 int size) {
  enum { VECTOR_ALIGNMENT = 16 };
  Spelling spelling = read_spelling(text, end);
  Parameter *parameter = &signature->parameters[signature->count++];
  if (end[-1] != '*') spelling.stars = 0;
  Error *unknown = parse(signature, &spelling, parameter);
  if (unknown || parameter_size(parameter) != size)
    *parameter = spelling.stars ? opaque_pointer(&spelling, VECTOR_ALIGNMENT)
                                : (Parameter){GPUSH_BYTES, .size = size};
  error_free(unknown);
}

bool declared_by_symbol(UserSignature *signature, const char *symbol, const int *sizes, int count) {
  char *declaration = demangle(symbol);
  const char *at = declaration ? text_find_parameters(declaration) : NULL;
  *signature = (UserSignature){0};
  while (at && *at && *at != ')' && signature->count < count) {
    const char *end = end_of_parameter(at + 1);
    add_from_declaration(signature, at + 1, end, sizes[signature->count]);
    at = end;
  }
  bool is_whole = at && *at == ')' && signature->count == count;
  free(declaration);
  return is_whole;
}
