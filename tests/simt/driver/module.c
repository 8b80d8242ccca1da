/* Modules and launches. A module's image is a shared object, preceded by its size as a size_t; or
 * for a user's kernel a CUBIN (user_kernel.h). */
#include "kernels/support/library.h"
#include "tests/simt/driver/grid.h"
#include "tests/simt/driver/injection.h"
#include "tests/simt/driver/model.h"
#include "tests/simt/driver/seal.h"
#include "tests/simt/driver/user_kernel.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SHARED_WITHOUT_ASKING = 48 * 1024 };

struct CUfunc_st {
  CUfunction next;
  Kernel kernel;
  unsigned shared_limit;
  bool is_gate;
  CUmodule module;
};

struct CUmod_st {
  int file; /* Stays open, so that a sanitizer's report can name source lines. */
  void *library;
  CUfunction functions;
  Variable *variables; /* Of a CUBIN, which has no library. */
};

static bool open_image(CUmodule module, const char *image) {
  if (user_kernel_load(image, &module->variables)) return true;
  size_t size = 0;
  memcpy(&size, image, sizeof size);
  if (write(module->file, image + sizeof size, size) != (ssize_t)size) return false;
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", module->file);
  module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const SimtMachine **machine = module->library ? dlsym(module->library, "simt") : NULL;
  if (machine)
    *machine = &block_machine;
  else
    fprintf(stderr, "SIMT shim: %s\n", dlerror());
  return machine != NULL;
}

CUresult cuModuleUnload(CUmodule module) {
  gate_must_be_open(__func__);
  for (CUfunction next = NULL; module->functions; module->functions = next) {
    next = module->functions->next;
    free(module->functions);
  }
  if (module->library) dlclose(module->library);
  user_kernel_unload(module->variables);
  close(module->file);
  free(module);
  return RELEASED();
}

CUresult cuModuleLoadData(CUmodule *loaded, const void *image) {
  gate_must_be_open(__func__);
  MAY_FAIL();
  CUmodule module = calloc(1, sizeof *module);
  if (!module) return CUDA_ERROR_OUT_OF_MEMORY;
  simt_injection.live++;
  module->file = memfd_create("kernels", MFD_CLOEXEC);
  if (!open_image(module, image)) {
    cuModuleUnload(module);
    return CUDA_ERROR_INVALID_IMAGE;
  }
  *loaded = module;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *found, CUmodule module, const char *name) {
  gate_must_be_open(__func__);
  MAY_FAIL();
  Kernel kernel = {0};
  const LibrarySymbol symbols[] = {{name, &kernel.function}, {"simt_enter", &kernel.enter}};
  if (module->library && library_bind(module->library, symbols, 2)) return CUDA_ERROR_NOT_FOUND;
  CUfunction function = malloc(sizeof *function);
  if (!function) return CUDA_ERROR_OUT_OF_MEMORY;
  *function = (struct CUfunc_st){module->functions, kernel, SHARED_WITHOUT_ASKING,
                                 strcmp(name, "hold_gate") == 0, module};
  *found = module->functions = function;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  gate_must_be_open(__func__);
  MAY_FAIL();
  *address = (CUdeviceptr)user_kernel_variable(module->variables, name, bytes);
  return *address ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute which, CUfunction function) {
  MAY_FAIL();
  *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? MAX_BLOCK_THREADS : 0;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) {
  MAY_FAIL();
  if (which == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) return CUDA_SUCCESS;
  if (which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) return CUDA_ERROR_NOT_SUPPORTED;
  if (value < 0 || value > model_chosen()->shared_per_block) return CUDA_ERROR_INVALID_VALUE;
  function->shared_limit = (unsigned)value;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocks_y, unsigned blocks_z,
                        unsigned threads, unsigned threads_y, unsigned threads_z,
                        unsigned shared_bytes, CUstream stream, void **parameters, void **extra) {
  MAY_FAIL();
  if (!function->module->library)
    return user_kernel_launch(function->module->variables, parameters);
  if (blocks_y != 1 || blocks_z != 1 || threads_y != 1 || threads_z != 1)
    return CUDA_ERROR_NOT_SUPPORTED;
  if (blocks == 0 || threads == 0 || threads > MAX_BLOCK_THREADS ||
      shared_bytes > function->shared_limit)
    return CUDA_ERROR_INVALID_VALUE;
  seal_open_all();
  if (function->is_gate)
    gate_watch(parameters[0]);
  else
    grid_run(&(Grid){function->kernel, parameters[0], blocks, threads, shared_bytes});
  seal_close_all();
  return CUDA_SUCCESS;
}

/* Launches here never overlap, and a grid that fills the SMs runs all at once, so the attributes
 * are ignored. An error injected into cuLaunchKernel applies here too. */
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                          void **extra) {
  return cuLaunchKernel(function, config->gridDimX, config->gridDimY, config->gridDimZ,
                        config->blockDimX, config->blockDimY, config->blockDimZ,
                        config->sharedMemBytes, config->hStream, parameters, extra);
}
