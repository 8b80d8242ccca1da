/* NVRTC, for gpush's kernels and users' kernels. The library is opened on first use, and stays
 * loaded. */
#include "kernels/jit/cccl.h"
#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/source.h"
#include "kernels/jit/toolkit.h"
#include "kernels/support/deep_stack.h"
#include "kernels/support/library.h"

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

/* Fetches the log or the CUBIN. NVRTC gives each through two functions: for the size and the bytes.
 */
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

/* `architecture` is 0 if a user's option set the architecture. */
static Error *explain_failure(const Nvrtc *nvrtc, nvrtcProgram program, nvrtcResult result,
                              int architecture) {
  Text log = {0};
  error_free(fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &log));
  bool is_too_old = architecture && result == NVRTC_ERROR_INVALID_OPTION &&
                    strstr(text_string(&log), "--gpu-architecture");
  Error *error = is_too_old ? toolkit_too_old(nvrtc->path, architecture)
                            : error_new("NVRTC failed (%s):\n%s",
                                        nvrtc->nvrtcGetErrorString(result), text_string(&log));
  text_free(&log);
  return error;
}

static Error *append_symbols(const Nvrtc *nvrtc, nvrtcProgram program, const UserBuild *user,
                             Text *image) {
  for (int i = 0; i < BUILD_SYMBOLS; i++) {
    const char *mangled = NULL;
    if (nvrtc->nvrtcGetLoweredName(program, user->symbols[i], &mangled) != NVRTC_SUCCESS)
      return error_new("NVRTC found no kernel named %s", user->symbols[i]);
    text_append(image, "", 1);
    text_add(image, mangled);
  }
  return text_status(image);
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

/* The output is a CUBIN, since a driver cannot load PTX that is newer than itself. */
static Error *compile_program(const Nvrtc *nvrtc, nvrtcProgram program, const Build *build,
                              Command command, Text *image) {
  char arch_option[32];
  (void)snprintf(arch_option, sizeof arch_option, "-arch=sm_%d", build->architecture);
  bool for_device = !command_sets_architecture(&command);
  if (for_device) command_add(&command, arch_option);
  Compilation compilation = {nvrtc, program, &command, NVRTC_ERROR_OUT_OF_MEMORY};
  call_on_deep_stack(compile_in_c_locale, &compilation);
  if (compilation.result != NVRTC_SUCCESS)
    return explain_failure(nvrtc, program, compilation.result,
                           for_device ? build->architecture : 0);
  TRY(fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, image));
  return image->length ? NULL
                       : error_new("NVRTC made no arch_option code; -arch must name an sm_XX");
}

static Error *compile_own_code(const Nvrtc *nvrtc, nvrtcProgram program, const Build *build,
                               Text *image) {
  Command command = {0};
  command_add_all(&command, (const char *[]){OPTIONS, NULL});
  if (build->splits_compile) command_add(&command, "--split-compile=5");
  return compile_program(nvrtc, program, build, command, image);
}

/* Unlike nvcc, NVRTC does not know where the toolkit's headers are, so they are added with -I. */
static Error *compile_user_code(const Nvrtc *nvrtc, nvrtcProgram program, const Build *build,
                                Text *image) {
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
  for (int i = 0; i < BUILD_SYMBOLS; i++)
    nvrtc->nvrtcAddNameExpression(program, build->user->symbols[i]);
  TRY(compile_program(nvrtc, program, build, command, image));
  return append_symbols(nvrtc, program, build->user, image);
}

/* NVRTC has no standard headers. Nearly every user's kernel needs the types of <stdint.h> and
 * <stddef.h>, so gpush supplies those headers. */
static nvrtcResult create_program(const Nvrtc *nvrtc, const Build *build, nvrtcProgram *program) {
  static const char *const names[] = {"stdint.h", "cstdint", "stddef.h", "cstddef"};
  Text header = {0};
  if (build->user) source_expand("#include \"prelude/standard.cuh\"", &header);
  const char *texts[COUNT_OF(names)];
  for (int i = 0; i < COUNT_OF(names); i++) texts[i] = text_string(&header);
  nvrtcResult result = nvrtc->nvrtcCreateProgram(program, build->source, "gpush.cu",
                                                 build->user ? COUNT_OF(names) : 0, texts, names);
  text_free(&header);
  return result;
}

static Error *compile(const Build *build, Text *image) {
  Nvrtc nvrtc = {0};
  TRY(open_nvrtc(&nvrtc));
  nvrtcProgram program = NULL;
  if (create_program(&nvrtc, build, &program) != NVRTC_SUCCESS) return error_no_host_memory();
  Error *error =
      (build->user ? compile_user_code : compile_own_code)(&nvrtc, program, build, image);
  nvrtc.nvrtcDestroyProgram(&program);
  return error;
}

const Compiler nvrtc_compiler = {identify, compile};
