/* NVRTC, for gpush's kernels and users' kernels. The library is opened on first use, and stays
 * loaded. */
#include "kernels/jit/cccl.h"
#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/toolkit.h"
#include "kernels/jit/wrappers.h"
#include "kernels/support/deep_stack.h"
#include "kernels/support/library.h"

#include <assert.h>
#include <dlfcn.h>
#include <link.h>
#include <locale.h>
#include <nvrtc.h>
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
  const char *path;
#define X(name) __typeof__(name) *(name);
  NVRTC_FUNCTIONS(X)
#undef X
} Nvrtc;

#define INT128 "--device-int128"

/* The options for gpush's own code. Lua fuses no multiply-add, so this code must not either.
 * NVRTC's own cache is off, because it would hide the compile times that users measure. */
#define OPTIONS                                                                                    \
  "-std=c++17", "--fmad=false", "--minimal", "--no-cache", "-default-device", "-w", INT128

#define LIBRARY "libnvrtc.so.13"

/* NVRTC opens its library of builtins by file name alone. If the toolkit is not on the loader's
 * search path, that works only if the library is already loaded, so this loads it. */
static void open_builtins_beside(void *library, const Path *path) {
  nvrtcResult (*get_version)(int *, int *) = NULL;
  int major = 0, minor = 0;
  if (library_bind(library, &(LibrarySymbol){"nvrtcVersion", &get_version}, 1)) return;
  get_version(&major, &minor);
  Path builtins;
  Error *error =
      path_format(&builtins, "%.*s/libnvrtc-builtins.so.%d.%d",
                  (int)(strrchr(path->text, '/') - path->text), path->text, major, minor);
  if (!error) dlopen(builtins.text, RTLD_NOW | RTLD_LOCAL);
  error_free(error);
}

static Error *open_nvrtc(Nvrtc *nvrtc) {
  Path path;
  void *library = toolkit_open_library(LIBRARY, &path);
  if (library && path.text[0]) open_builtins_beside(library, &path);
  if (!library)
    return error_new(LIBRARY " was not found; install CUDA Toolkit 13, or set CUDA_HOME to it");
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(nvrtc, name),
      NVRTC_FUNCTIONS(X)
#undef X
  };
  const char *missing = library_bind(library, symbols, COUNT_OF(symbols));
  if (missing) return error_new(LIBRARY " lacks %s; install CUDA Toolkit 13 again", missing);
  struct link_map *map = NULL;
  nvrtc->path = dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : LIBRARY;
  return NULL;
}

static Error *identify(const Build *build, Text *identity) {
  Nvrtc nvrtc = {0};
  TRY(open_nvrtc(&nvrtc));
  identify_file(nvrtc.path, identity);
  /* NVRTC reads this variable, though its manual does not say so. */
  identify_variables((const char *[]){"NVRTC_APPEND_FLAGS", NULL}, identity);
  text_format(identity, "sm_%d\n", build->architecture);
  if (!build->user) {
    identify_options((const char *[]){OPTIONS, NULL}, identity);
    return NULL;
  }
  toolkit_identify("include/cuda_runtime_api.h", identity);
  return cccl_identify(build->cccl, identity);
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

/* `architecture` is 0 if a user's option set the architecture. */
static Error *explain_failure(const Nvrtc *nvrtc, const char *log, nvrtcResult result,
                              int architecture) {
  if (architecture && result == NVRTC_ERROR_INVALID_OPTION && strstr(log, "--gpu-architecture"))
    return toolkit_too_old(nvrtc->path, architecture);
  return error_new("NVRTC failed (%s):\n%s", nvrtc->nvrtcGetErrorString(result), log);
}

static Error *list_symbols(const Nvrtc *nvrtc, nvrtcProgram program, const UserBuild *user,
                           Text *symbols) {
  for (int i = 0; user->symbols[0] && i < BUILD_SYMBOLS; i++) {
    const char *mangled = NULL;
    if (nvrtc->nvrtcGetLoweredName(program, user->symbols[i], &mangled) != NVRTC_SUCCESS)
      return error_new("NVRTC found no kernel named %s", user->symbols[i]);
    text_add_item(symbols, mangled);
  }
  return text_status(symbols);
}

typedef struct Compilation {
  const Nvrtc *nvrtc;
  nvrtcProgram program;
  const Command *command;
  nvrtcResult result;
} Compilation;

/* NVRTC runs in this process, whose locale may have a decimal comma, so the locale is set to C. */
static void *compile_in_c_locale(void *context) {
  Compilation *compilation = context;
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
  if (!c_locale) return NULL;
  locale_t previous = uselocale(c_locale);
  compilation->result = compilation->nvrtc->nvrtcCompileProgram(
      compilation->program, compilation->command->count, compilation->command->words);
  uselocale(previous);
  freelocale(c_locale);
  return NULL;
}

/* It is the CUBIN that gets loaded, since a driver cannot load PTX that is newer than itself. */
static Error *compile_program(const Nvrtc *nvrtc, nvrtcProgram program, const Build *build,
                              Command command, GpuCode *code) {
  char arch_option[32];
  (void)snprintf(arch_option, sizeof arch_option, "-arch=sm_%d%s", build->architecture,
                 architecture_suffix(build));
  bool for_device = !command_sets_architecture(&command);
  if (for_device) command_add(&command, arch_option);
  Compilation compilation = {nvrtc, program, &command, NVRTC_ERROR_OUT_OF_MEMORY};
  call_on_deep_stack(compile_in_c_locale, &compilation);
  error_free(
      fetch_string(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &code->log));
  if (compilation.result != NVRTC_SUCCESS)
    return explain_failure(nvrtc, text_string(&code->log), compilation.result,
                           for_device ? build->architecture : 0);
  TRY(fetch_string(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, &code->ptx));
  TRY(fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, &code->cubin));
  return code->cubin.length ? NULL : error_new("NVRTC made no CUBIN; -arch must name an sm_XX");
}

static Error *compile_own_code(const Nvrtc *nvrtc, nvrtcProgram program, const Build *build,
                               GpuCode *code) {
  Command command = {0};
  command_add_all(&command, (const char *[]){OPTIONS, NULL});
  if (build->splits_compile) command_add(&command, "--split-compile=5");
  return compile_program(nvrtc, program, build, command, code);
}

/* Unlike nvcc, NVRTC does not know where the toolkit's headers are, so they are added with -I. */
static Error *compile_user_code(const Nvrtc *nvrtc, nvrtcProgram program, const Build *build,
                                GpuCode *code) {
  Command command = {2, {"--no-cache", INT128}};
  CcclOptions cccl;
  Path headers, option;
  FOR_EACH_STRING(word, build->user->options) command_add(&command, word);
  TRY(cccl_options(build->cccl, &cccl));
  for (int i = 0; i < cccl.count; i++) command_add(&command, cccl.options[i].text);
  if (toolkit_find("include", &headers)) {
    TRY(path_format(&option, "-I%s", headers.text));
    command_add(&command, option.text);
  }
  for (int i = 0; build->user->symbols[0] && i < BUILD_SYMBOLS; i++)
    nvrtc->nvrtcAddNameExpression(program, build->user->symbols[i]);
  TRY(compile_program(nvrtc, program, build, command, code));
  return list_symbols(nvrtc, program, build->user, &code->symbols);
}

/* `names` and `texts` are lists of strings, with one of each for a header. */
static Error *create_program(const Nvrtc *nvrtc, const char *source, const Text *names,
                             const Text *texts, nvrtcProgram *program) {
  int count = 0, filled = 0;
  FOR_EACH_STRING(name, names) count++;
  const char **strings = calloc(2 * (size_t)count + 1, sizeof *strings);
  if (!strings) return error_no_host_memory();
  FOR_EACH_STRING(text, texts) strings[filled++] = text;
  FOR_EACH_STRING(name, names) strings[filled++] = name;
  nvrtcResult result =
      nvrtc->nvrtcCreateProgram(program, source, "gpush.cu", count, strings, strings + count);
  free(strings);
  return result == NVRTC_SUCCESS ? NULL : error_no_host_memory();
}

static Error *compile_gpu(const Build *build, GpuCode *code) {
  Nvrtc nvrtc = {0};
  TRY(open_nvrtc(&nvrtc));
  assert(nvrtc.path);
  nvrtcProgram program = NULL;
  Text names = {0}, texts = {0};
  Error *error = build->user ? wrappers_for_nvrtc(build, &names, &texts) : NULL;
  if (!error) error = create_program(&nvrtc, build->source, &names, &texts, &program);
  text_free(&names);
  text_free(&texts);
  TRY(error);
  error = (build->user ? compile_user_code : compile_own_code)(&nvrtc, program, build, code);
  nvrtc.nvrtcDestroyProgram(&program);
  return error;
}

static Error *compile(const Build *build, Text *image) {
  GpuCode code = {0};
  Error *error = compile_gpu(build, &code);
  text_join(image, &code.cubin);
  gpu_code_free(&code);
  return error ? error : text_status(image);
}

const Compiler nvrtc_compiler = {identify, compile, compile_gpu};
