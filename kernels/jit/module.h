/* Compiled code, loaded: a GPU module with kernels, or a shared object with one entry point. */
#pragma once

#include "kernels/backend/device.h"
#include "kernels/jit/compiler.h"
#include "kernels/prelude/interface.h"
#include "kernels/support/files.h"

enum { MODULE_MAX_KERNELS = 4 };

typedef struct Module {
  Target target;
  void *handle;
  const char *(*entry)(const void *arguments, Services *services);
  struct {
    const char *name;
    void *handle;
  } kernels[MODULE_MAX_KERNELS];
  Text symbols; /* The end of the image of a user's kernel. */
} Module;

/* `file` holds the image too, or is NULL. */
Error *module_load(Module *module, Device *device, const Build *build, const Text *image,
                   const Path *file);

void module_unload(Module *module, Device *device);

/* The name is kept by reference. */
Error *module_kernel(Module *module, Device *device, const char *name, void **kernel);

/* The mangled name of one of a UserBuild's symbols. It lasts as long as the module. */
const char *module_symbol(const Module *module, int index);
