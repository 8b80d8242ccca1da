#include "kernels/jit/module.h"

#include "kernels/backend/stream.h"
#include "kernels/jit/build_folder.h"
#include "kernels/support/library.h"

#include <assert.h>
#include <dlfcn.h>
#include <string.h>

/* Leaves the object's path out of dlerror's text. It is the path of a temporary copy, and would
 * make the message differ from one failure to the next. */
static Error *dlopen_error(const char *path, const char *reason) {
  bool starts_with_path = text_starts_with(reason, path);
  if (starts_with_path) reason += strlen(path) + strspn(reason + strlen(path), ": ");
  bool is_noexec = starts_with_path && strstr(reason, "failed to map segment");
  return error_new("cannot load compiled code: %s%s", reason,
                   is_noexec ? "; set GPUSH_CACHE_DIR to a disk that is not mounted noexec" : "");
}

/* An object from nvcc has its own CUDA runtime, with handlers that run at exit, so it is never
 * unmapped. */
static Error *open_object(Module *module, const char *path) {
  int lifetime = module->target == TARGET_CUB ? RTLD_NODELETE : 0;
  module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | lifetime);
  if (!module->handle) return dlopen_error(path, dlerror());
  if (!library_bind(module->handle, &(LibrarySymbol){"gpush_entry", &module->entry}, 1))
    return NULL;
  dlclose(module->handle);
  return error_new("%s has no entry point", path);
}

static Error *open_copy(Module *module, const BuildFolder *folder, const Text *image) {
  Path path;
  TRY(build_folder_path(folder, "program.so", &path));
  TRY(build_folder_write(folder, "program.so", image->data, image->length));
  return open_object(module, path.text);
}

/* Loads the file in the disk cache if possible, and otherwise a temporary copy of the image. The
 * file may have been pruned since it was read, or be on a disk that is mounted noexec. */
static Error *load_object(Module *module, const Text *image, const Path *file) {
  if (file) {
    Error *error = open_object(module, file->text);
    if (!error) return NULL;
    error_free(error);
  }
  BuildFolder folder;
  TRY(build_folder_open(&folder));
  Error *error = open_copy(module, &folder, image);
  build_folder_close(&folder);
  return error;
}

const char *module_symbol(const Module *module, int index) {
  const char *symbol = text_string(&module->code.symbols);
  for (int i = 0; i < index; i++) symbol += strlen(symbol) + 1;
  return symbol;
}

static Error *load_kernels(Module *module, Device *device, const Build *build, const Text *image) {
  Error *error = build->user ? gpu_code_unpack(image, &module->code) : NULL;
  if (!error) error = device->backend->load(device, image->data, &module->handle);
  if (error) gpu_code_free(&module->code);
  return error;
}

Error *module_load(Module *module, Device *device, const Build *build, const Text *image,
                   const Path *file) {
  *module = (Module){.target = build->target};
  device->activity.loads++;
  TRY(streams_allow_load(device));
  if (build->target == TARGET_DEVICE) return load_kernels(module, device, build, image);
  return load_object(module, image, file);
}

void module_unload(Module *module, Device *device) {
  if (module->target == TARGET_DEVICE)
    streams_unload(device, module->handle);
  else
    dlclose(module->handle);
  gpu_code_free(&module->code);
}

Error *module_kernel(Module *module, Device *device, const char *name, void **kernel) {
  int slot = 0;
  while (module->kernels[slot].name && strcmp(module->kernels[slot].name, name) != 0) {
    slot++;
    assert(slot < MODULE_MAX_KERNELS);
  }
  if (!module->kernels[slot].name) {
    /* The driver loads a kernel when it is first used, and may wait for the device to do it. */
    device_expect_wait(device);
    TRY(streams_allow_load(device));
    TRY(device->backend->find_kernel(device, module->handle, name, &module->kernels[slot].handle));
    module->kernels[slot].name = name;
  }
  *kernel = module->kernels[slot].handle;
  return NULL;
}
