/* What needs compilers and no GPU: parameter types, compile errors, and what the cache goes by. */
#include "kernels/jit/cccl.h"
#include "kernels/user/routine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A device that loads anything and runs nothing. */
static Error *load(Device *device, const void *image, void **module) {
  assert_memory_equal(image, "\177ELF", 4);
  *module = device;
  return NULL;
}

static void unload(Device *device, void *module) { assert_ptr_equal(module, device); }

static Error *find_kernel(Device *device, void *module, const char *name, void **kernel) {
  (void)device, (void)module;
  *kernel = (void *)name;
  return NULL;
}

static Error *describe_kernel(Device *device, void *kernel, KernelFacts *facts) {
  (void)device, (void)kernel, (void)facts;
  return NULL;
}

static Error *wait_for(Device *device) {
  (void)device;
  return NULL;
}

static const Backend backend = {.load = load,
                                .unload = unload,
                                .find_kernel = find_kernel,
                                .describe_kernel = describe_kernel,
                                .wait = wait_for};
static Device device = {.backend = &backend, .info.architecture = 90};
static Engine engine = {.device = &device};
static Routine routine;
static Path folder;

static void assert_works(Error *error) {
  if (error) fail_msg("%s", error->message);
}

static void assert_fails(Error *error, const char *text) {
  const char *message = error ? error->message : "no error";
  if (!strstr(message, text)) fail_msg("got \"%s\", want \"%s\"", message, text);
  error_free(error);
}

static Path in_folder(const char *name) {
  Path path;
  assert_works(path_format(&path, "%s/%s", folder.text, name));
  return path;
}

static void write_file(const char *name, const char *text) {
  assert_works(file_replace(in_folder(name).text, text, strlen(text)));
}

static void begin(Target target, const char *name) {
  Path nvcc;
  if (compiler_for(TARGET_DEVICE) == &host_compiler || !compiler_find_in_toolkit("bin/nvcc", &nvcc))
    skip();
  recipe_free(&routine.recipe);
  routine = (Routine){.recipe.target = target};
  text_add(&routine.recipe.name, name);
}

static Error *finish(const char *source) {
  TRY(recipe_set_text(&routine.recipe, source));
  return routine_prepare(&routine, &engine);
}

static Error *build_kernel(const char *name, const char *source) {
  begin(TARGET_DEVICE, name);
  return finish(source);
}

static void assert_parameter(int index, GpushKind kind, int detail) {
  Parameter parameter = routine.signature.parameters[index];
  assert_int_equal(parameter.kind, kind);
  assert_int_equal(kind == GPUSH_OPAQUE_POINTER ? parameter.alignment : (int)parameter.scalar,
                   detail);
}

static void reads_scalars(void **state) {
  (void)state;
  assert_works(build_kernel("k", "#include <cstdint>\n#include <stddef.h>\nenum class E : short {};"
                                 "__global__ void k(int8_t, E, const int, std::int64_t, uint8_t,"
                                 "uint16_t, unsigned, size_t, float, double, bool) {}"));
  assert_int_equal(routine.signature.count, SCALAR_COUNT);
  for (int i = 0; i < SCALAR_COUNT; i++) assert_parameter(i, GPUSH_SCALAR, i);
}

static void reads_pointers(void **state) {
  (void)state;
  assert_works(build_kernel(
      "n::k<float, 2>", "#include <cuda_fp16.h>\nstruct Hidden; namespace n {"
                        "template <class T, int> __global__ void k(const T *__restrict__,"
                        "volatile int *, const void *, float4 *, half *, Hidden *, T **) {} }"));
  assert_int_equal(routine.signature.count, 7);
  assert_parameter(0, GPUSH_TYPED_POINTER, SCALAR_F32);
  assert_parameter(1, GPUSH_TYPED_POINTER, SCALAR_I32);
  const int alignments[] = {1, 16, 2, 1, 8};
  for (int i = 0; i < 5; i++) assert_parameter(2 + i, GPUSH_OPAQUE_POINTER, alignments[i]);
}

static void finds_mangled_names(void **state) {
  (void)state;
  assert_works(build_kernel("k", "__global__ void k() {}"));
  assert_int_equal(routine.signature.count, 0);
  assert_string_equal(routine.kernel, "_Z1kv");
  assert_works(build_kernel("k", "extern \"C\" __global__ void k(int) {}"));
  assert_string_equal(routine.kernel, "k");
}

static void refuses_what_lua_cannot_call(void **state) {
  (void)state;
  assert_fails(build_kernel("k", "struct S { int a; }; __global__ void k(int, S) {}"),
               "parameter 2 of k must be a number");
  assert_fails(build_kernel("k", "__global__ void k(int) {} __global__ void k(float) {}"),
               "overloaded");
  assert_fails(build_kernel("kk", "__global__ void k() {}"), "\"kk\" is undefined");
  assert_fails(build_kernel("k", "__device__ void k() {}"), "__global__");
}

static void keeps_line_numbers(void **state) {
  (void)state;
  begin(TARGET_DEVICE, "k");
  assert_works(recipe_define(&routine.recipe, "T", "int"));
  assert_fails(finish("__global__ void k(T *x) {\n\n  *x = oops;\n}"), "source(3): error");
}

static Scalar type_with_header(void) {
  begin(TARGET_DEVICE, "k");
  assert_works(recipe_set_file(&routine.recipe, in_folder("k.cu").text));
  assert_works(routine_prepare(&routine, &engine));
  return routine.signature.parameters[0].scalar;
}

static void sees_a_changed_header(void **state) {
  (void)state;
  write_file("k.cu", "#include \"outer.h\"\n__global__ void k(T) {}");
  write_file("outer.h", "#pragma once\n# include <inner.h>\n#include \"outer.h\"\n");
  write_file("inner.h", "using T = short;");
  assert_int_equal(type_with_header(), SCALAR_I16);
  int64_t compiles = engine.cache.stats.compiles;
  assert_int_equal(type_with_header(), SCALAR_I16);
  assert_int_equal(engine.cache.stats.compiles, compiles);
  write_file("inner.h", "using T = float;");
  assert_int_equal(type_with_header(), SCALAR_F32);
}

static void sees_changed_options(void **state) {
  (void)state;
  const char *options[] = {"-DITEM=int", "-DITEM=float"};
  for (int i = 0; i < 2; i++) {
    begin(TARGET_DEVICE, "k");
    assert_works(recipe_add_option(&routine.recipe, options[i]));
    assert_works(finish("__global__ void k(ITEM) {}"));
    assert_parameter(0, GPUSH_SCALAR, i ? SCALAR_F32 : SCALAR_I32);
  }
}

static void survives_a_cleared_cache(void **state) {
  (void)state;
  assert_works(build_kernel("k", "__global__ void k(double) {}"));
  int64_t disk_hits = engine.cache.stats.disk_hits;
  cache_clear(&engine.cache, &device);
  assert_works(routine_prepare(&routine, &engine));
  assert_int_equal(engine.cache.stats.disk_hits, disk_hits + 1);
  assert_string_equal(routine.kernel, "_Z1kd");
}

static void sees_another_cccl(void **state) {
  (void)state;
  const char *source = "#include <cub/version.cuh>\n__global__ void k(T) {}";
  assert_fails(cccl_resolve(folder.text, &(Path){0}), "is no checkout");
  assert_works(folder_make(in_folder("cub/cub").text));
  const char *versions[] = {"using T = int;", "using T = double;"};
  for (int i = 0; i < 2; i++) {
    write_file("cub/cub/version.cuh", versions[i]);
    cache_clear(&engine.cache, &device);
    begin(TARGET_DEVICE, "k");
    assert_works(cccl_resolve(folder.text, &engine.cache.cccl));
    Error *error = finish(source);
    engine.cache.cccl = (Path){0};
    assert_works(error);
    assert_parameter(0, GPUSH_SCALAR, i ? SCALAR_F64 : SCALAR_I32);
  }
}

static void compiles_block_level_cub(void **state) {
  (void)state;
  assert_works(build_kernel("k", "#include <stdint.h>\n#include <cub/warp/warp_reduce.cuh>\n"
                                 "using Sum = cub::WarpReduce<int64_t>;"
                                 "__global__ void k(int64_t *x) { __shared__ Sum::TempStorage s;"
                                 "*x = Sum(s).Sum(*x); }"));
  assert_parameter(0, GPUSH_TYPED_POINTER, SCALAR_I64);
}

static void reads_a_native_function(void **state) {
  (void)state;
  begin(TARGET_CUB, "f<T>");
  assert_works(recipe_define(&routine.recipe, "T", "float"));
  assert_works(finish("template <class U> cudaError_t f(U *, size_t, cudaStream_t) noexcept {"
                      "return cudaSuccess; }"));
  assert_int_equal(routine.signature.result.kind, GPUSH_STATUS);
  assert_true(routine.signature.takes_stream);
  assert_int_equal(routine.signature.count, 2);
  assert_parameter(0, GPUSH_TYPED_POINTER, SCALAR_F32);
  assert_parameter(1, GPUSH_SCALAR, SCALAR_U64);
}

static int set_up(void **state) {
  (void)state;
  assert_works(folder_make_temporary(&folder));
  return setenv("GPUSH_CACHE_DIR", in_folder("cache").text, 1);
}

static int tear_down(void **state) {
  (void)state;
  recipe_free(&routine.recipe);
  cache_clear(&engine.cache, &device);
  folder_remove(folder.text);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reads_scalars),           cmocka_unit_test(reads_pointers),
      cmocka_unit_test(finds_mangled_names),     cmocka_unit_test(refuses_what_lua_cannot_call),
      cmocka_unit_test(keeps_line_numbers),      cmocka_unit_test(sees_a_changed_header),
      cmocka_unit_test(sees_changed_options),    cmocka_unit_test(survives_a_cleared_cache),
      cmocka_unit_test(sees_another_cccl),       cmocka_unit_test(compiles_block_level_cub),
      cmocka_unit_test(reads_a_native_function),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
