/* For tests of users' builds: a GPU that loads anything and runs nothing, and a routine on it. */
#pragma once

#include "kernels/user/routine.h"
#include "tests/unit/helpers.h"

/* What the driver would report of the kernel's parameters. The list ends with 0. */
static const int *parameter_sizes = (const int[]){0};
static int nvcc_notices;

static inline Error *fake_load(Device *device, const void *image, void **module) {
  assert_memory_equal(image, "\177ELF", 4);
  *module = device;
  return NULL;
}

static inline void fake_unload(Device *device, void *module) { assert_ptr_equal(module, device); }

/* The kernel's handle is its symbol. */
static inline Error *fake_find(Device *device, void *module, const char *name, void **kernel) {
  (void)device, (void)module;
  *kernel = (void *)name;
  return NULL;
}

static inline Error *fake_describe(Device *device, void *kernel, KernelFacts *facts) {
  (void)device, (void)kernel, (void)facts;
  return NULL;
}

static inline Error *fake_measure(Device *device, void *kernel, int *sizes, int *count) {
  (void)device, (void)kernel;
  for (*count = 0; parameter_sizes[*count]; ++*count) sizes[*count] = parameter_sizes[*count];
  return NULL;
}

static inline Error *fake_wait(Device *device) {
  (void)device;
  return NULL;
}

static inline void count_notice(void *context, const char *message) {
  (void)context;
  nvcc_notices += strstr(message, "with nvcc") != NULL;
}

static const Backend backend = {.load = fake_load,
                                .unload = fake_unload,
                                .find_kernel = fake_find,
                                .describe_kernel = fake_describe,
                                .measure_parameters = fake_measure,
                                .wait = fake_wait};
static Device device = {.backend = &backend, .info.architecture = 90};
static Engine engine = {.device = &device, .cache.listener.notice = count_notice};
static Routine routine;

/* Starts a recipe. NULL for a name asks for the only kernel. */
static inline void begin(Target target, const char *name) {
  need_toolkit();
  recipe_free(&routine.recipe);
  routine = (Routine){.recipe.target = target};
  nvcc_notices = 0;
  if (name)
    text_add(&routine.recipe.name, name);
  else
    recipe_leave_unnamed(&routine.recipe);
}

static inline Error *finish(const char *source) {
  TRY(recipe_set_text(&routine.recipe, source));
  return routine_prepare(&routine, &engine);
}

static inline Error *finish_with_file(const char *path) {
  TRY(recipe_set_file(&routine.recipe, path));
  return routine_prepare(&routine, &engine);
}

static inline Error *build_kernel(const char *name, const char *source) {
  begin(TARGET_DEVICE, name);
  return finish(source);
}

static inline int tear_down(void **state) {
  recipe_free(&routine.recipe);
  cache_clear(&engine.cache, &device);
  return remove_folder(state);
}
