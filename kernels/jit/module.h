/* Compiled code that has been loaded: a GPU module with kernels, or a shared object with one entry
 * point. */
#pragma once

#include "kernels/backend/device.h"
#include "kernels/jit/compiler.h"
#include "kernels/prelude/interface.h"
#include "kernels/support/files.h"

enum { MODULE_MAX_KERNELS = 8 };

typedef struct Module {
  Target target;
  void *handle;
  const char *(*entry)(const void *arguments, EntryContext *context);
  struct {
    const char *name;
    void *handle;
  } kernels[MODULE_MAX_KERNELS];
  GpuCode code; /* Only of a user's kernel. */
} Module;

/* Loads `image`. `file` is its entry in the disk cache, or NULL if it has none. */
Error *module_load(Module *module, Device *device, const Build *build, const Text *image,
                   const Path *file);

void module_unload(Module *module, Device *device);

/* Finds a kernel, and remembers it for the next call. `name` is not copied, and must outlive the
 * module. */
Error *module_kernel(Module *module, Device *device, const char *name, void **kernel);

/* The mangled name of one of a UserBuild's symbols. It lasts as long as the module. */
const char *module_symbol(const Module *module, int index);
