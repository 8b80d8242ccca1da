/* Passes a kernel's source to the toolkit's real NVRTC. */
#include "kernels/support/library.h"
#include "tests/simt/nvrtc/steps.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdlib.h>

#define NVRTC_FUNCTIONS(X)                                                                         \
  X(nvrtcCreateProgram)                                                                            \
  X(nvrtcDestroyProgram)                                                                           \
  X(nvrtcCompileProgram)                                                                           \
  X(nvrtcGetProgramLogSize)                                                                        \
  X(nvrtcGetProgramLog)

typedef struct Nvrtc {
#define X(name) __typeof__(name) *(name);
  NVRTC_FUNCTIONS(X)
#undef X
} Nvrtc;

static bool open_nvrtc(Nvrtc *nvrtc) {
  void *library = dlopen(SIMT_TOOLKIT_NVRTC, RTLD_NOW | RTLD_LOCAL);
  const LibrarySymbol symbols[] = {
#define X(name) LIBRARY_SYMBOL(nvrtc, name),
      NVRTC_FUNCTIONS(X)
#undef X
  };
  return library && !library_bind(library, symbols, COUNT_OF(symbols));
}

static Error *explain_failure(const Nvrtc *nvrtc, nvrtcProgram program) {
  size_t size = 0;
  nvrtc->nvrtcGetProgramLogSize(program, &size);
  char *log = calloc(size + 1, 1);
  if (!log) return error_no_host_memory();
  nvrtc->nvrtcGetProgramLog(program, log);
  Error *error = error_new("the toolkit's NVRTC failed:\n%s", log);
  free(log);
  return error;
}

Error *compile_with_toolkit(Request request) {
  Nvrtc nvrtc = {0};
  if (!open_nvrtc(&nvrtc)) return error_new("cannot open the toolkit's NVRTC: %s", dlerror());
  nvrtcProgram program = NULL;
  if (nvrtc.nvrtcCreateProgram(&program, request.source, NULL, 0, NULL, NULL) != NVRTC_SUCCESS)
    return error_no_host_memory();
  nvrtcResult result = nvrtc.nvrtcCompileProgram(program, request.option_count, request.options);
  Error *error = result == NVRTC_SUCCESS ? NULL : explain_failure(&nvrtc, program);
  nvrtc.nvrtcDestroyProgram(&program);
  return error;
}
