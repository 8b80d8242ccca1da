/* What needs compilers and no GPU: parameter types, compile errors, and what the cache goes by. */
#include "kernels/jit/cccl.h"
#include "kernels/support/process.h"
#include "tests/unit/fake_gpu.h"

#include <pthread.h>

/* Tries a block of `threads` on a kernel of which the driver has reported these two facts. */
static Error *try_block(const char *source, int registers, int max_threads, int threads) {
  recipe_free(&routine.recipe);
  routine = (Routine){.facts = {.registers = registers, .max_threads = max_threads}};
  text_add(&routine.recipe.name, "k");
  text_add(&routine.recipe.text, source);
  static RoutineArguments none;
  return routine_launch(&routine, &engine, (Grid){.threads = {threads / 2, 2, 1}}, NULL, &none);
}

static void a_block_that_is_too_large_gets_the_cause(void **state) {
  (void)state;
  assert_works(try_block("", 4, 128, 128));
  assert_fails(try_block("", 4, 128, 256), "for k, which has __launch_bounds__(128); got 256");
  assert_fails(try_block("", 4, 128, 2048), "__launch_bounds__(128); got 2048");
  assert_fails(try_block("", 255, 128, 256), "__launch_bounds__(128)");
  assert_fails(try_block("", 64, 1000, 1024), "__launch_bounds__(1000)");
  assert_fails(try_block("", 64, 1024, 2048), "at most 1024 threads on this GPU, got 2048");
  /* The limits are those of the toolkit's occupancy calculator. */
  const int limits[][2] = {{65, 896},  {72, 896},  {80, 768},  {81, 640},  {96, 640}, {97, 512},
                           {128, 512}, {129, 384}, {168, 384}, {169, 256}, {255, 256}};
  for (int i = 0; i < COUNT_OF(limits); i++) {
    assert_fails(try_block("", limits[i][0], limits[i][1], 1024), "registers a thread; got 1024");
    assert_fails(try_block("", limits[i][0], limits[i][1] - 32, 1024), "has __launch_bounds__");
  }
  assert_fails(try_block("__launch_bounds__(512)", 128, 512, 1024),
               "128 registers a thread (and check its __launch_bounds__)");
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
  assert_int_equal(routine.signature.count, 11);
  const Scalar scalars[] = {SCALAR_I8,  SCALAR_I16, SCALAR_I32, SCALAR_I64, SCALAR_U8,  SCALAR_U16,
                            SCALAR_U32, SCALAR_U64, SCALAR_F32, SCALAR_F64, SCALAR_BOOL};
  for (int i = 0; i < 11; i++) assert_parameter(i, GPUSH_SCALAR, (int)scalars[i]);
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

static void knows_pointers_to_halves(void **state) {
  (void)state;
  const char *parameters = "(half *, const half2 *__restrict__, const __nv_bfloat16 *, "
                           "nv_bfloat162 *, void *, half **) {}";
  for (int is_native = 0; is_native < 2; is_native++) {
    char source[256];
    (void)snprintf(source, sizeof source, "#include <cuda_bf16.h>\n%s void k%s",
                   is_native ? "" : "__global__", parameters);
    begin(is_native ? TARGET_CUB : TARGET_DEVICE, "k");
    assert_works(finish(source));
    for (int i = 0; i < 6; i++) assert_int_equal(routine.signature.parameters[i].is_half, i < 4);
    assert_parameter(1, GPUSH_OPAQUE_POINTER, 4);
  }
  assert_works(build_kernel("k", "typedef unsigned short __half; __global__ void k(__half *) {}"));
  assert_parameter(0, GPUSH_TYPED_POINTER, SCALAR_U16);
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
  assert_fails(build_kernel("k", "__global__ void k(int) {} __global__ void k(float) {}"),
               "'k' names 2 kernels");
  assert_fails(build_kernel("kk", "__global__ void k() {}"), "no kernel named 'kk'");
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

static void skips_a_byte_order_mark(void **state) {
  (void)state;
  static const char source[] = "\xEF\xBB\xBF#define T short\r\n__global__ void k(T) {}\r\n";
  write_file("k.cu", source);
  assert_int_equal(type_with_header(), SCALAR_I16);
  assert_works(build_kernel("k", source));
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

static void *build_nested_templates(void *unused) {
  (void)unused;
  return finish("template <int n> struct Deep { using T = typename Deep<n - 1>::T; };"
                "template <> struct Deep<0> { using T = float; };"
                "__global__ void k(Deep<150>::T) {}");
}

static void compiles_from_a_thread_with_a_small_stack(void **state) {
  (void)state;
  pthread_attr_t attributes;
  pthread_t thread;
  void *error = NULL;
  begin(TARGET_DEVICE, "k");
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  assert_int_equal(pthread_create(&thread, &attributes, build_nested_templates, NULL), 0);
  pthread_join(thread, &error);
  pthread_attr_destroy(&attributes);
  assert_works(error);
  assert_parameter(0, GPUSH_SCALAR, SCALAR_F32);
}

/* nvcc hands its options to a shell, and splits them at commas. */
#define AWKWARD "it's \"a\" $dir, `é` \\(1)"

static void make_awkward_files(void) {
  assert_works(folder_make(in_folder(AWKWARD "/more").text));
  write_file(AWKWARD "/first one.h", "#include \"more/type.h\"\n");
  write_file(AWKWARD "/more/type.h", "using T = short;\n");
  write_file(AWKWARD "/second.h", "using U = double;\n");
  write_file(AWKWARD "/broken.h", "#error broken\n");
}

static void add_awkward_option(const char *name, const char *rest) {
  Path option;
  assert_works(path_format(&option, "%s%s%s", name, in_folder(AWKWARD).text, rest));
  assert_works(recipe_add_option(&routine.recipe, option.text));
}

static void nvrtc_takes_awkward_paths(void **state) {
  (void)state;
  make_awkward_files();
  write_file(AWKWARD "/k.cu", "#include \"second.h\"\n__global__ void k(T, U) {}");
  begin(TARGET_DEVICE, "k");
  add_awkward_option("--pre-include=", "/first one.h");
  assert_works(recipe_set_file(&routine.recipe, in_folder(AWKWARD "/k.cu").text));
  assert_works(routine_prepare(&routine, &engine));
  assert_parameter(0, GPUSH_SCALAR, SCALAR_I16);
  assert_parameter(1, GPUSH_SCALAR, SCALAR_F64);
}

static void make_library(const char *file, const char *definition) {
  Path cxx;
  Text log = {0};
  assert_true(process_find("g++", &cxx));
  write_file(AWKWARD "/library.cpp", definition);
  assert_works(process_run((const char *[]){cxx.text, "-shared", "-o", file, "library.cpp", NULL},
                           in_folder(AWKWARD).text, &log));
  text_free(&log);
}

/* The object loads only if the real paths of its libraries were written into it. */
static void nvcc_takes_awkward_paths(void **state) {
  (void)state;
  begin(TARGET_CUB, "f");
  make_awkward_files();
  make_library("libone.so", "int one() { return 1; }");
  make_library("two.so", "int two() { return 2; }");
  add_awkward_option("-I", "");
  add_awkward_option("-L", "");
  add_awkward_option("--pre-include=", "/first one.h");
  assert_works(recipe_add_link(&routine.recipe, "one"));
  assert_works(recipe_add_link(&routine.recipe, in_folder(AWKWARD "/two.so").text));
  setenv("TMPDIR", in_folder(AWKWARD).text, true);
  Error *error =
      finish("#include <second.h>\nint one(), two(); int f(T, U) { return one() + two(); }");
  unsetenv("TMPDIR");
  assert_works(error);
  assert_parameter(0, GPUSH_SCALAR, SCALAR_I16);
  assert_parameter(1, GPUSH_SCALAR, SCALAR_F64);
}

static void nvccs_log_has_the_real_paths(void **state) {
  (void)state;
  begin(TARGET_CUB, "f");
  make_awkward_files();
  add_awkward_option("-I", "");
  assert_fails(finish("#include <broken.h>"), AWKWARD "/broken.h:1");
}

static Error *build_for(int architecture, Target target, const char *option) {
  begin(target, "k");
  if (option) assert_works(recipe_add_option(&routine.recipe, option));
  device.info.architecture = architecture;
  Error *error = finish("void k() {}");
  device.info.architecture = 90;
  return error;
}

static void a_gpu_newer_than_the_compiler_asks_for_a_toolkit(void **state) {
  (void)state;
  const Target targets[] = {TARGET_DEVICE, TARGET_CUB};
  for (int i = 0; i < COUNT_OF(targets); i++) {
    assert_fails(build_for(990, targets[i], NULL), "this GPU is sm_990, which /");
    assert_fails(build_for(990, targets[i], NULL), "install a newer CUDA Toolkit");
    assert_fails(build_for(90, targets[i], "-arch=sm_990"), " failed");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_block_that_is_too_large_gets_the_cause),
      cmocka_unit_test(reads_scalars),
      cmocka_unit_test(reads_pointers),
      cmocka_unit_test(knows_pointers_to_halves),
      cmocka_unit_test(finds_mangled_names),
      cmocka_unit_test(refuses_what_lua_cannot_call),
      cmocka_unit_test(keeps_line_numbers),
      cmocka_unit_test(skips_a_byte_order_mark),
      cmocka_unit_test(sees_a_changed_header),
      cmocka_unit_test(sees_changed_options),
      cmocka_unit_test(survives_a_cleared_cache),
      cmocka_unit_test(sees_another_cccl),
      cmocka_unit_test(compiles_block_level_cub),
      cmocka_unit_test(reads_a_native_function),
      cmocka_unit_test(compiles_from_a_thread_with_a_small_stack),
      cmocka_unit_test(nvrtc_takes_awkward_paths),
      cmocka_unit_test(nvcc_takes_awkward_paths),
      cmocka_unit_test(nvccs_log_has_the_real_paths),
      cmocka_unit_test(a_gpu_newer_than_the_compiler_asks_for_a_toolkit),
  };
  return cmocka_run_group_tests(tests, make_folder, tear_down);
}
