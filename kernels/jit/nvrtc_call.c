#include "kernels/jit/nvrtc_call.h"

#include "kernels/support/deep_stack.h"
#include "kernels/support/library.h"

#include <assert.h>
#include <dlfcn.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define NVRTC_FUNCTIONS(X)                                                                         \
  X(nvrtcGetErrorString)                                                                           \
  X(nvrtcCreateProgram)                                                                            \
  X(nvrtcDestroyProgram)                                                                           \
  X(nvrtcAddNameExpression)                                                                        \
  X(nvrtcGetLoweredName)                                                                           \
  X(nvrtcCompileProgram)                                                                           \
  X(nvrtcGetProgramLogSize)                                                                        \
  X(nvrtcGetProgramLog)                                                                            \
  X(nvrtcGetPTXSize)                                                                               \
  X(nvrtcGetPTX)                                                                                   \
  X(nvrtcGetCUBINSize)                                                                             \
  X(nvrtcGetCUBIN)

typedef struct Nvrtc {
#define X(name) __typeof__(name) *(name);
  NVRTC_FUNCTIONS(X)
#undef X
} Nvrtc;

/* NVRTC opens its library of builtins by file name alone. If the toolkit is not on the loader's
 * search path, that works only if the library is already loaded, so this loads it. */
static void open_builtins(void *library) {
  nvrtcResult (*get_version)(int *, int *) = NULL;
  int major = 0, minor = 0;
  char name[64];
  if (library_bind(library, &(LibrarySymbol){"nvrtcVersion", &get_version}, 1)) return;
  get_version(&major, &minor);
  (void)snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", major, minor);
  library_open_beside(library, name);
}

static Error *open_nvrtc(const char *path, Nvrtc *nvrtc) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) return error_new("cannot open NVRTC: %s", dlerror());
  open_builtins(library);
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(nvrtc, name),
      NVRTC_FUNCTIONS(X)
#undef X
  };
  const char *missing = library_bind(library, symbols, COUNT_OF(symbols));
  return missing ? error_new("%s lacks %s; install the CUDA Toolkit again", path, missing) : NULL;
}

/* Fetches the log, the PTX or the CUBIN. NVRTC gives each through two functions: for the size and
 * the bytes. */
static Error *fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                    nvrtcResult (*get)(nvrtcProgram, char *), Text *text) {
  size_t size = 0;
  if (get_size(program, &size) != NVRTC_SUCCESS) return error_new("NVRTC gave no output");
  char *bytes = calloc(size + 1, 1);
  if (!bytes) return error_no_host_memory();
  bool fetched = get(program, bytes) == NVRTC_SUCCESS;
  text_append(text, bytes, size);
  free(bytes);
  return fetched ? text_status(text) : error_new("NVRTC gave no output");
}

/* The size of a log or of PTX counts its terminator. */
static Error *fetch_string(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                           nvrtcResult (*get)(nvrtcProgram, char *), Text *text) {
  Error *error = fetch(program, get_size, get, text);
  text->length = strlen(text_string(text));
  return error;
}

/* A list of strings as an array, which is NULL if there is no memory for it. */
typedef struct Strings {
  const char **items;
  int count;
} Strings;

static Strings strings_of(const Text *list) {
  size_t count = 0;
  FOR_EACH_STRING(string, list) count++;
  Strings strings = {calloc(count + 1, sizeof *strings.items), 0};
  if (strings.items) FOR_EACH_STRING(string, list) strings.items[strings.count++] = string;
  return strings;
}

typedef struct Compilation {
  Nvrtc nvrtc;
  nvrtcProgram program;
  Strings options;
  nvrtcResult result;
} Compilation;

/* The process's locale may have a decimal comma, so the locale is set to C. */
static void *compile_in_c_locale(void *context) {
  Compilation *compilation = context;
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
  if (!c_locale) return NULL;
  locale_t previous = uselocale(c_locale);
  compilation->result = compilation->nvrtc.nvrtcCompileProgram(
      compilation->program, compilation->options.count, compilation->options.items);
  uselocale(previous);
  freelocale(c_locale);
  return NULL;
}

static Error *compile(Compilation *compilation, const Text *expressions, Text *outputs) {
  const Nvrtc *nvrtc = &compilation->nvrtc;
  nvrtcProgram program = compilation->program;
  FOR_EACH_STRING(name, expressions) nvrtc->nvrtcAddNameExpression(program, name);
  call_on_deep_stack(compile_in_c_locale, compilation);
  text_append(&outputs[OUTPUT_RESULT], &compilation->result, sizeof compilation->result);
  TRY(text_status(&outputs[OUTPUT_RESULT]));
  text_add(&outputs[OUTPUT_MESSAGE], nvrtc->nvrtcGetErrorString(compilation->result));
  error_free(fetch_string(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog,
                          &outputs[OUTPUT_LOG]));
  if (compilation->result != NVRTC_SUCCESS) return NULL;
  TRY(fetch_string(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, &outputs[OUTPUT_PTX]));
  TRY(fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, &outputs[OUTPUT_CUBIN]));
  if (outputs[OUTPUT_CUBIN].length == 0)
    return error_new("NVRTC made no CUBIN; -arch must name an sm_XX");
  FOR_EACH_STRING(name, expressions) {
    const char *mangled = NULL;
    if (nvrtc->nvrtcGetLoweredName(program, name, &mangled) != NVRTC_SUCCESS)
      return error_new("NVRTC found no kernel named %s", name);
    text_add_item(&outputs[OUTPUT_SYMBOLS], mangled);
  }
  return text_status(&outputs[OUTPUT_SYMBOLS]);
}

Error *nvrtc_call(const Text inputs[INPUT_COUNT], Text outputs[OUTPUT_COUNT]) {
  Compilation compilation = {.result = NVRTC_ERROR_OUT_OF_MEMORY};
  TRY(open_nvrtc(text_string(&inputs[INPUT_LIBRARY]), &compilation.nvrtc));
  assert(compilation.nvrtc.nvrtcCreateProgram);
  Strings names = strings_of(&inputs[INPUT_HEADER_NAMES]);
  Strings texts = strings_of(&inputs[INPUT_HEADER_TEXTS]);
  compilation.options = strings_of(&inputs[INPUT_OPTIONS]);
  bool has_program = names.items && texts.items && compilation.options.items &&
                     compilation.nvrtc.nvrtcCreateProgram(
                         &compilation.program, text_string(&inputs[INPUT_SOURCE]), "gpush.cu",
                         names.count, texts.items, names.items) == NVRTC_SUCCESS;
  Error *error = has_program ? compile(&compilation, &inputs[INPUT_EXPRESSIONS], outputs)
                             : error_no_host_memory();
  if (has_program) compilation.nvrtc.nvrtcDestroyProgram(&compilation.program);
  free(names.items);
  free(texts.items);
  free(compilation.options.items);
  return error;
}
