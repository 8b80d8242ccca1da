#include "kernels/user/signature.h"

#include <stdlib.h>
#include <string.h>

static Parameter decode(int code) {
  bool is_const = code >= GPUSH_CONST;
  code %= GPUSH_CONST;
  Parameter parameter = {.kind = (GpushKind)(code % GPUSH_KINDS), .is_const = is_const};
  parameter.is_half = parameter.kind == GPUSH_HALF_POINTER;
  if (parameter.is_half) parameter.kind = GPUSH_OPAQUE_POINTER;
  if (parameter.kind == GPUSH_OPAQUE_POINTER)
    parameter.alignment = code / GPUSH_KINDS;
  else
    parameter.scalar = (Scalar)(code / GPUSH_KINDS);
  return parameter;
}

static Error *check_parameter(const char *name, int number, GpushKind kind) {
  if (kind == GPUSH_SCALAR || kind == GPUSH_TYPED_POINTER || kind == GPUSH_OPAQUE_POINTER)
    return NULL;
  if (kind == GPUSH_STREAM)
    return error_new("parameter %d of %s is a cudaStream_t, which only a native function's last "
                     "parameter can be",
                     number, name);
  return error_new("parameter %d of %s must be a number, a bool, an enum or a pointer to data, and "
                   "is some other type; pass a struct by pointer, or field by field",
                   number, name);
}

Error *signature_from_codes(const char *name, const int *codes, int count,
                            UserSignature *signature) {
  if (count - 1 > MAX_PARAMETERS)
    return error_new("%s can have at most %d parameters", name, MAX_PARAMETERS);
  *signature = (UserSignature){.result = decode(codes[0])};
  signature->takes_stream = count > 1 && decode(codes[count - 1]).kind == GPUSH_STREAM;
  signature->count = count - 1 - signature->takes_stream;
  for (int i = 0; i < signature->count; i++) {
    signature->parameters[i] = decode(codes[i + 1]);
    TRY(check_parameter(name, i + 1, signature->parameters[i].kind));
  }
  GpushKind result = signature->result.kind;
  if (result == GPUSH_VOID || result == GPUSH_SCALAR || result == GPUSH_STATUS) return NULL;
  return error_new("%s must return void, a number, a bool, an enum or a cudaError_t, and returns "
                   "some other type",
                   name);
}

/* Each code is an int template argument, which is mangled as "Li", its digits and "E". */
Error *signature_from_symbol(const char *name, const char *mangled, UserSignature *signature) {
  int codes[MAX_PARAMETERS + 2], count = 0;
  for (const char *at = mangled; count < COUNT_OF(codes) && (at = strstr(at, "Li")); at++)
    codes[count++] = (int)strtol(at + strlen("Li"), NULL, 10);
  if (count == 0) return error_new("cannot read the parameter types of %s", name);
  TRY(signature_from_codes(name, codes, count, signature));
  return signature->takes_stream ? check_parameter(name, count - 1, GPUSH_STREAM) : NULL;
}
