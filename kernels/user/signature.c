#include "kernels/user/signature.h"

#include "kernels/backend/backend.h"
#include "kernels/jit/source.h"

#include <stdlib.h>

/* Codes that are being read: from a list, or else from a mangled name. */
typedef struct Reader {
  const int *codes, *end;
  const char *mangled;
  UserSignature *signature;
} Reader;

/* In a mangled name each code is an int template argument: "Li", its digits and "E". */
static bool has_code(const Reader *reader) {
  return reader->mangled ? strstr(reader->mangled, "Li") != NULL : reader->codes < reader->end;
}

static int next_code(Reader *reader) {
  if (!has_code(reader)) return GPUSH_OTHER;
  if (!reader->mangled) return *reader->codes++;
  reader->mangled = strstr(reader->mangled, "Li") + strlen("Li");
  return (int)strtol(reader->mangled, NULL, 10);
}

int parameter_size(const Parameter *parameter) {
  if (parameter->kind == GPUSH_SCALAR) return scalar_size(parameter->scalar);
  if (parameter->kind == GPUSH_TENSOR_MAP) return TENSOR_MAP_BYTES;
  return parameter_is_pointer(parameter) ? (int)sizeof(void *) : parameter->size;
}

const Parameter *signature_part(const UserSignature *signature, const Parameter *list, int index,
                                int *offset) {
  bool is_array = list->kind == GPUSH_ARRAY;
  const Parameter *part = &signature->members[list->first + (is_array ? 0 : index)];
  *offset = is_array ? index * parameter_size(part) : part->offset;
  return part;
}

static Parameter read_type(Reader *reader);

/* Only a native function's last parameter gets gpush's stream. */
static Parameter stream_as_bytes(Parameter parameter) {
  if (parameter.kind == GPUSH_STREAM) parameter.kind = GPUSH_BYTES;
  return parameter;
}

static void read_parts(Reader *reader, Parameter *list) {
  UserSignature *signature = reader->signature;
  bool is_array = list->kind == GPUSH_ARRAY;
  int count = is_array ? 1 : list->count;
  bool fits = count <= MAX_MEMBERS - signature->member_count;
  list->first = signature->member_count;
  if (fits) signature->member_count += count;
  if (!is_array) list->size = next_code(reader);
  for (int i = 0; i < count; i++) {
    int offset = is_array ? 0 : next_code(reader);
    Parameter part = stream_as_bytes(read_type(reader));
    part.offset = offset;
    if (is_array) list->size = list->count * parameter_size(&part);
    if (fits) signature->members[list->first + i] = part;
  }
  if (!fits) list->kind = GPUSH_BYTES;
}

static Parameter read_type(Reader *reader) {
  int code = next_code(reader), detail = code % GPUSH_CONST / GPUSH_KINDS;
  Parameter type = {.kind = (GpushKind)(code % GPUSH_CONST % GPUSH_KINDS),
                    .is_const = code >= GPUSH_CONST};
  type.is_half = type.kind == GPUSH_HALF_POINTER;
  if (type.is_half) type.kind = GPUSH_OPAQUE_POINTER;
  switch (type.kind) {
  case GPUSH_OPAQUE_POINTER: type.alignment = detail; break;
  case GPUSH_STREAM: type.size = sizeof(void *); break;
  case GPUSH_BYTES: type.size = detail; break;
  case GPUSH_ARRAY:
  case GPUSH_STRUCT:
    type.count = detail;
    read_parts(reader, &type);
    break;
  default: type.scalar = (Scalar)detail;
  }
  return type;
}

static Error *read_signature(const char *name, Reader reader) {
  UserSignature *signature = reader.signature;
  *signature = (UserSignature){0};
  if (!has_code(&reader)) return error_new("cannot read the parameter types of %s", name);
  signature->result = read_type(&reader);
  while (has_code(&reader)) {
    if (signature->count == MAX_PARAMETERS)
      return error_new("%s can have at most %d parameters", name, MAX_PARAMETERS);
    signature->parameters[signature->count++] = read_type(&reader);
  }
  return NULL;
}

Error *signature_from_symbol(const char *name, const char *mangled, UserSignature *signature) {
  TRY(read_signature(name, (Reader){.mangled = mangled, .signature = signature}));
  for (int i = 0; i < signature->count; i++)
    signature->parameters[i] = stream_as_bytes(signature->parameters[i]);
  return NULL;
}

static Error *check_native_parameters(const char *name, const UserSignature *signature) {
  int bytes = 0;
  for (int i = 0; i < signature->count; i++) {
    const Parameter *parameter = &signature->parameters[i];
    bytes += parameter_size(parameter);
    if (parameter->kind == GPUSH_STREAM)
      return error_new("parameter %d of %s is a cudaStream_t, which only a native function's last "
                       "parameter can be",
                       i + 1, name);
    if (parameter->kind == GPUSH_OTHER)
      return error_new(
          "parameter %d of %s cannot be made from its bytes: it has a destructor or "
          "virtual functions, or is too large or too strictly aligned; write a "
          "function that takes numbers, pointers and plain structs, and calls this one",
          i + 1, name);
  }
  if (bytes <= GPUSH_MAX_BYTES) return NULL;
  return error_new("the parameters of %s can have at most %d bytes, and have %d", name,
                   GPUSH_MAX_BYTES, bytes);
}

Error *signature_from_codes(const char *name, const int *codes, int count,
                            UserSignature *signature) {
  TRY(read_signature(name, (Reader){.codes = codes, .end = codes + count, .signature = signature}));
  signature->takes_stream =
      signature->count > 0 && signature->parameters[signature->count - 1].kind == GPUSH_STREAM;
  signature->count -= signature->takes_stream;
  TRY(check_native_parameters(name, signature));
  GpushKind result = signature->result.kind;
  if (result == GPUSH_VOID || result == GPUSH_SCALAR || result == GPUSH_STATUS) return NULL;
  return error_new("%s must return void, a number, a bool, an enum or a cudaError_t, and returns "
                   "some other type",
                   name);
}

/* Code that defines no struct, and no class with public members, can only take the toolkit's. */
void signature_write_prelude(const char *code, Text *source) {
  if (!strstr(code, "struct") && !strstr(code, "public"))
    text_add(source, "#define GPUSH_ONLY_SMALL_STRUCTS\n");
  source_expand("#include \"prelude/signature.cuh\"", source);
}
