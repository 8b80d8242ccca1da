/* Passes a kernel's source to the toolkit's real NVRTC. */
#include "tests/simt/nvrtc/steps.h"

#include <dlfcn.h>
#include <limits.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

void *toolkit_function(const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/lib/real_nvrtc", getenv("CUDA_HOME"));
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void *function = library ? dlsym(library, name) : NULL;
  if (function) return function;
  fprintf(stderr, "SIMT shim: cannot use the toolkit's NVRTC: %s\n", dlerror());
  abort();
}

static Error *explain_failure(nvrtcProgram program) {
  size_t size = 0;
  TOOLKIT(nvrtcGetProgramLogSize)(program, &size);
  char *log = calloc(size + 1, 1);
  if (!log) return error_no_host_memory();
  TOOLKIT(nvrtcGetProgramLog)(program, log);
  Error *error = error_new("the toolkit's NVRTC failed:\n%s", log);
  free(log);
  return error;
}

Error *compile_with_toolkit(Request request) {
  nvrtcProgram program = NULL;
  if (TOOLKIT(nvrtcCreateProgram)(&program, request.source, NULL, 0, NULL, NULL) != NVRTC_SUCCESS)
    return error_no_host_memory();
  nvrtcResult result = TOOLKIT(nvrtcCompileProgram)(program, request.option_count, request.options);
  Error *error = result == NVRTC_SUCCESS ? NULL : explain_failure(program);
  TOOLKIT(nvrtcDestroyProgram)(&program);
  return error;
}
