#include "kernels/user/diagnosis.h"

#include "kernels/user/tokens.h"

/* The starts of NVRTC's messages for mistakes that nvcc would refuse too. */
static const char *const mistakes[] = {"expected a",
                                       "unrecognized token",
                                       "missing closing quote",
                                       "extra text after expected end of number",
                                       "comment unclosed",
                                       "too few arguments in function call",
                                       "too many arguments in function call",
                                       "expression must be a modifiable lvalue",
                                       "expression must have pointer",
                                       "expression must have class type",
                                       "explicit type is missing",
                                       "unrecognized preprocessing directive",
                                       "the #endif for this directive is missing"};

/* nvcc reads GCC's extensions, which are syntax errors to NVRTC: ({ ... }), a ?: b, case 1 ... 9,
 * and typeof. */
static bool may_use_extensions(const char *code) {
  char before = '\0';
  for (CxxToken token = token_first(code); token.length; token = token_after(token)) {
    const char *at = token.start;
    if ((before == '(' && *at == '{') || (before == '?' && *at == ':' && at[1] != ':') ||
        (before && strchr("0123456789'", before) && text_starts_with(at, "...")) ||
        token_is(token, "typeof"))
      return true;
    before = *at;
  }
  return false;
}

/* Whether the name looks like one of the toolkit's or the C library's. Device code can use their
 * types and macros, and a __host__ __device__ function can also name their functions. */
static bool may_be_from_library(CxxToken name, const char *code) {
  size_t capitals = strspn(name.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  bool is_macro = (int)capitals == name.length && memchr(name.start, '_', capitals);
  bool is_type = name.length > 2 && text_starts_with(name.start + name.length - 2, "_t");
  return is_macro || is_type || *name.start == '_' || text_starts_with(name.start, "cuda") ||
         text_starts_with(name.start, "CU") || text_starts_with(name.start, "u_") ||
         token_is(name, "FILE") || strstr(code, "__host__") || may_use_extensions(code);
}

/* Only the first error is judged, since the others may follow from it. */
Diagnosis diagnose(const char *log, const char *code) {
  static const char mark[] = ": error: ", undefined[] = "identifier \"";
  const char *message = strstr(log, mark), *line = message;
  /* NVRTC takes a program beside the source, such as "random", for the header of that name. */
  if (!message || strstr(log, "\177ELF")) return DIAGNOSIS_OTHER;
  /* If a kernel's first parameter has an unknown type, the kernel is first taken for a variable. */
  const char *unknown = strstr(message, ": error: identifier");
  if (unknown && text_starts_with(message + strlen(mark), "attribute \"__global__\""))
    line = message = unknown;
  while (line > log && line[-1] != '\n') line--;
  message += strlen(mark);
  if (text_starts_with(line, "name(") || text_starts_with(line, "__nv_name_map(") ||
      text_starts_with(line, "prelude/halves.cuh(") || strstr(log, "the name must be that of"))
    return DIAGNOSIS_NAME;
  if (text_starts_with(message, undefined))
    return may_be_from_library(token_first(message + strlen(undefined)), code)
               ? DIAGNOSIS_UNDECLARED
               : DIAGNOSIS_MISSPELLING;
  if (text_starts_with(message, "namespace \"std\" has no member")) return DIAGNOSIS_UNDECLARED;
  if (strstr(log, "catastrophic error") || may_use_extensions(code)) return DIAGNOSIS_OTHER;
  for (int i = 0; i < COUNT_OF(mistakes); i++)
    if (text_starts_with(message, mistakes[i])) return DIAGNOSIS_MISTAKE;
  return DIAGNOSIS_OTHER;
}
