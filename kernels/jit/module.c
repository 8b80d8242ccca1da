#include "kernels/jit/module.h"

#include "kernels/backend/stream.h"
#include "kernels/support/library.h"

#include <assert.h>
#include <dlfcn.h>
#include <string.h>

/* The path is left out: it is of a temporary copy, and differs from one failure to the next. */
static Error *explain_load(const char *path, const char *reason) {
  bool is_of_object = text_starts_with(reason, path);
  if (is_of_object) reason += strlen(path) + strspn(reason + strlen(path), ": ");
  bool is_unmapped = is_of_object && strstr(reason, "failed to map segment");
  return error_new("cannot load compiled code: %s%s", reason,
                   is_unmapped ? "; set GPUSH_CACHE_DIR to a disk that is not mounted noexec" : "");
}

/* A CUB object has its own CUDA runtime, with handlers that run at exit; it must stay mapped. */
static Error *open_object(Module *module, const char *path) {
  int lifetime = module->target == TARGET_CUB ? RTLD_NODELETE : 0;
  module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | lifetime);
  if (!module->handle) return explain_load(path, dlerror());
  if (!library_bind(module->handle, &(LibrarySymbol){"gpush_entry", &module->entry}, 1))
    return NULL;
  dlclose(module->handle);
  return error_new("%s has no entry point", path);
}

static Error *open_copy(Module *module, const BuildFolder *build_folder, const Text *image) {
  Path path;
  TRY(build_folder_path(build_folder, "program.so", &path));
  TRY(build_folder_write(build_folder, "program.so", image->data, image->length));
  return open_object(module, path.text);
}

/* The file may have been cleared away since, or lie where nothing may be run. */
static Error *load_object(Module *module, const Text *image, const Path *file) {
  if (file) {
    Error *error = open_object(module, file->text);
    if (!error) return NULL;
    error_free(error);
  }
  BuildFolder build_folder;
  TRY(build_folder_open(&build_folder));
  Error *error = open_copy(module, &build_folder, image);
  build_folder_close(&build_folder);
  return error;
}

static Error *keep_symbols(Module *module, const Text *image) {
  const char *end = image->data + image->length, *start = end;
  for (int i = 0; start && i < BUILD_SYMBOLS; i++)
    start = memrchr(image->data, '\0', (size_t)(start - image->data));
  if (!start) return error_new("the compiled kernel has no name");
  text_append(&module->symbols, start, (size_t)(end - start));
  return text_status(&module->symbols);
}

const char *module_symbol(const Module *module, int index) {
  const char *symbol = text_string(&module->symbols);
  for (int i = 0; i <= index; i++) symbol += strlen(symbol) + 1;
  return symbol;
}

static Error *load_kernels(Module *module, Device *device, const Build *build, const Text *image) {
  Error *error = build->user ? keep_symbols(module, image) : NULL;
  if (!error) error = device->backend->load(device, image->data, &module->handle);
  if (error) text_free(&module->symbols);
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
  text_free(&module->symbols);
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
