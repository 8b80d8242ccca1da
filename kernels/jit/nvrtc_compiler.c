/* NVRTC, for gpush's own kernels. It is opened on first use, and stays loaded. */
#include "kernels/jit/compiler.h"
#include "kernels/support/library.h"

#include <dlfcn.h>
#include <link.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define NVRTC_FUNCTIONS(X)                                                                         \
  X(nvrtcGetErrorString)                                                                           \
  X(nvrtcCreateProgram)                                                                            \
  X(nvrtcDestroyProgram)                                                                           \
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

/* Lua fuses no multiply-add. NVRTC's own cache would hide the compiles that gpush is asked to time.
 */
#define OPTIONS "-std=c++17", "--fmad=false", "--minimal", "--no-cache", "-default-device", "-w"

#define LIBRARY "libnvrtc.so.13"

static void *open_in_toolkit(const char *name) {
  Path path;
  return compiler_find_in_toolkit(name, &path) ? dlopen(path.text, RTLD_NOW | RTLD_LOCAL) : NULL;
}

static Error *open_nvrtc(Nvrtc *nvrtc) {
  void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!library) library = open_in_toolkit("lib64/" LIBRARY);
  if (!library) library = open_in_toolkit("lib/" LIBRARY);
  if (!library)
    return error_new(LIBRARY " was not found; install CUDA Toolkit 13, or set CUDA_HOME to it");
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(nvrtc, name),
      NVRTC_FUNCTIONS(X)
#undef X
  };
  const char *missing = library_bind(library, symbols, COUNT_OF(symbols));
  if (missing) return error_new(LIBRARY " lacks %s", missing);
  struct link_map *map = NULL;
  nvrtc->path = dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : LIBRARY;
  return NULL;
}

static Error *identify(const Build *build, Text *identity) {
  Nvrtc nvrtc = {0};
  TRY(open_nvrtc(&nvrtc));
  compiler_identify_file(nvrtc.path, identity);
  compiler_identify_options((const char *[]){OPTIONS, NULL}, identity);
  text_format(identity, "sm_%d\n", build->architecture);
  return NULL;
}

/* NVRTC hands over its log and its output alike: a size, then the bytes. */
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

static Error *explain_failure(const Nvrtc *nvrtc, nvrtcProgram program, nvrtcResult result) {
  Text log = {0};
  error_free(fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &log));
  Error *error =
      error_new("NVRTC failed (%s):\n%s", nvrtc->nvrtcGetErrorString(result), text_string(&log));
  text_free(&log);
  return error;
}

/* The output is a CUBIN, since a driver cannot load PTX that is newer than itself. */
static Error *compile(const Build *build, Text *image) {
  Nvrtc nvrtc = {0};
  /* TRY would do, but clang-tidy 14 supposes that error_new can return NULL. */
  Error *error = open_nvrtc(&nvrtc);
  if (error || !nvrtc.nvrtcCreateProgram) return error;
  nvrtcProgram program = NULL;
  if (nvrtc.nvrtcCreateProgram(&program, build->source, "gpush.cu", 0, NULL, NULL) != NVRTC_SUCCESS)
    return error_no_host_memory();
  char machine[32];
  (void)snprintf(machine, sizeof machine, "-arch=sm_%d", build->architecture);
  const char *options[] = {machine, OPTIONS};
  nvrtcResult result = nvrtc.nvrtcCompileProgram(program, COUNT_OF(options), options);
  error = result == NVRTC_SUCCESS
              ? fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, image)
              : explain_failure(&nvrtc, program, result);
  nvrtc.nvrtcDestroyProgram(&program);
  return error;
}

const Compiler nvrtc_compiler = {"NVRTC", identify, compile};
