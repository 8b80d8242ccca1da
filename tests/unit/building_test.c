/* How a kernel's source is built: by which compiler, under which name, and with which macros. */
#include "kernels/jit/ptx.h"
#include "tests/unit/fake_gpu.h"

#include <stdio.h>

static void assert_name(const char *name) {
  assert_string_equal(text_string(&routine.recipe.name), name);
}

static void nvrtc_builds_the_c_headers(void **state) {
  (void)state;
  static const char *const sources[] = {
      "#include <cassert>\n#include <cfloat>\n#include <cinttypes>\n#include <climits>\n"
      "#include <cmath>\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n"
      "#include <math.h>\n#include <stdio.h>\n#include <stddef.h>\n#include <time.h>\n"
      "#include <cuda.h>\n#include \"cuda_runtime.h\"\n"
      "static_assert(sizeof(std::pow(1.0f, 2)) == 8 && offsetof(int2, y) == 4);"
      "__global__ void k(float *x, CUtensorMap) { assert(x); std::printf(\"%\" PRId32, INT_MAX);"
      "*x = std::fmax(std::sqrt(*x), FLT_MAX) * M_PI; }",
      "__global__ void k(float *x, uint) { constexpr float least = -INFINITY; *x = least; }",
      /* A source without the headers may have names of theirs for its own. */
      "typedef unsigned long uint64_t; constexpr float INFINITY = 1; __global__ void k() {}"};
  for (int i = 0; i < COUNT_OF(sources); i++) {
    assert_works(build_kernel("k", sources[i]));
    assert_int_equal(nvcc_notices, 0);
  }
}

static void a_mistake_does_not_wait_for_nvcc(void **state) {
  (void)state;
  static const char *const bodies[] = {"*x = 1",   "*x = ;", "*x = tid;",
                                       "if (x) {", "}",      "x[BLOCK] = 0; // ({ ?:"};
  for (int i = 0; i < COUNT_OF(bodies); i++) {
    char source[128];
    (void)snprintf(source, sizeof source, "#include <cfloat>\n__global__ void k(int *x) { %s\n}",
                   bodies[i]);
    assert_fails(build_kernel(NULL, source), "NVRTC failed");
    assert_int_equal(nvcc_notices, 0);
  }
  assert_fails(build_kernel("k", "__global__ void k(T *x) {}"), "\"T\" is undefined");
  assert_int_equal(nvcc_notices, 0);
}

static void nvcc_builds_a_whole_program_once(void **state) {
  (void)state;
  write_file("random", "\177ELF\2\1\1 a program, and not the header");
  write_file("k.cu", "#include <random>\n"
                     "namespace { template <class T> __global__ void k(T *, int) {} }\n"
                     "int main() { k<<<1, 1>>>((double *)nullptr, std::rand()); }");
  for (int is_again = 0; is_again < 2; is_again++) {
    int64_t compiles = engine.cache.stats.compiles;
    cache_clear(&engine.cache, &device);
    begin(TARGET_DEVICE, NULL);
    assert_works(finish_with_file(in_folder("k.cu").text));
    assert_name("k<double>");
    assert_int_equal(routine.signature.parameters[0].scalar, SCALAR_F64);
    assert_int_equal(nvcc_notices, !is_again);
    assert_int_equal(engine.cache.stats.compiles - compiles, !is_again);
  }
}

static void nvcc_gets_what_only_it_can_read(void **state) {
  (void)state;
  const char *source = "__global__ void k(int *x) { *x = ({ int a = 1; a; }); }";
  setenv("NVCC_CCBIN", "", false); /* An empty value counts as none. */
  assert_works(build_kernel("k", source));
  assert_int_equal(nvcc_notices, 1);
  begin(TARGET_DEVICE, "k");
  routine.recipe.compiler = COMPILER_NVRTC;
  assert_fails(finish(source), "NVRTC failed");
  begin(TARGET_DEVICE, "k");
  assert_works(recipe_add_option(&routine.recipe, "--no-such-option"));
  assert_fails(finish("__global__ void k() {}"), "nvcc could not try it");
}

static const char *const several =
    "namespace a { __global__ void nested() {} namespace { __global__ void unnamed() {} } }\n"
    "static __global__ void local() {}\n"
    "extern \"C\" __global__ void plain() {}\n"
    "__global__ void twin(const int *) {} __global__ void twin(float) {}\n"
    "template <class T, int> __global__ void __launch_bounds__(64) used(T *) {}\n"
    "template __global__ void used<float, 3>(float *);\n"
    "template <int> __global__ void unused() {} // __global__ void comment()\n"
    "namespace cub { __global__ void EmptyKernel() {} }\n"
    "#define USED(n) used<int, n>\n";

static void finds_a_kernel_by_any_clear_name(void **state) {
  (void)state;
  static const char *const names[][2] = {{"nested", "_ZN1a6nestedEv"},
                                         {"used", "_Z4usedIfLi3EEvPT_"},
                                         {"twin(const int *)", "_Z4twinPKi"},
                                         {"_Z4twinf", "_Z4twinf"},
                                         {"USED(1)", "_Z4usedIiLi1EEvPT_"}};
  for (int i = 0; i < COUNT_OF(names); i++) {
    assert_works(build_kernel(names[i][0], several));
    assert_string_equal(routine.kernel, names[i][1]);
  }
  assert_works(build_kernel(NULL, "#if 0\n__global__ void old() {}\n#endif\n"
                                  "#define KERNEL __global__\nKERNEL void real() {}"));
  assert_name("real");
  assert_works(build_kernel("k", "__global__ void k(int) {} __device__ void k(float) {}"));
  assert_string_equal(routine.kernel, "_Z1ki");
  assert_works(build_kernel(NULL, "__device__ void f(int) {} template <auto> __global__ void k() {}"
                                  "template __global__ void k<f>();"));
  assert_name("k<&f>");
  assert_works(
      build_kernel(NULL, "namespace a { struct T; } __global__ void k_INTERNAL_1(a::T *) {}"));
  assert_name("k_INTERNAL_1");
}

static void a_wrong_name_lists_the_kernels(void **state) {
  (void)state;
  static const char *const listed[] = {
      "no kernel named 'nestd'", "\n  a::nested",      "\n  a::unnamed", "\n  local", "\n  plain",
      "\n  twin(int const*)",    "\n  used<float, 3>", "\n  unused<...>"};
  Error *error = build_kernel("nestd", several);
  assert_non_null(error);
  for (int i = 0; i < COUNT_OF(listed); i++)
    if (!strstr(error->message, listed[i])) fail_msg("%s lacks %s", error->message, listed[i]);
  assert_null(strstr(error->message, "Empty"));
  assert_null(strstr(error->message, "comment"));
  error_free(error);
  assert_fails(build_kernel(NULL, several), "must say which kernel");
  assert_fails(build_kernel("unused<1, 2>", several), "name(1): error");
  assert_fails(build_kernel(NULL, "__device__ void f() {}"), "has no kernel");
  assert_int_equal(nvcc_notices, 0);
}

/* The user's header sees the macros before and after the toolkit's, and that sees only some. */
static void defines_skip_the_toolkits_headers(void **state) {
  (void)state;
  write_file("own.h", "using Before = x;\n#include <cuda_fp16.h>\n"
                      "#ifndef __CUDACC_RTC__\n#include <array>\n#endif\nusing After = type;\n"
                      "#undef LATER\n#define LATER float\n#include <cuComplex.h>\n"
                      "using half = LATER;");
  write_file("k.cu", "#include \"own.h\"\nKIND void k(Before, After, half) {}");
  for (int way = 0; way < 3; way++) {
    begin(way == 2 ? TARGET_CUB : TARGET_DEVICE, "k");
    routine.recipe.compiler = way == 0 ? COMPILER_NVRTC : COMPILER_NVCC;
    const char *defines[][2] = {{"x", "short"},   {"type", "double"},
                                {"enter", "1"},   {"KIND", way == 2 ? "" : "__global__"},
                                {"LATER", "int"}, {"CUDA_NO_HALF", "1"}};
    for (int i = 0; i < COUNT_OF(defines); i++)
      assert_works(recipe_define(&routine.recipe, defines[i][0], defines[i][1]));
    assert_works(finish_with_file(in_folder("k.cu").text));
    const Scalar scalars[] = {SCALAR_I16, SCALAR_F64, SCALAR_F32};
    for (int i = 0; i < 3; i++)
      assert_int_equal(routine.signature.parameters[i].scalar, scalars[i]);
  }
}

static void keeps_the_log_and_the_kernels_own_ptx(void **state) {
  (void)state;
  begin(TARGET_DEVICE, "k");
  assert_works(recipe_add_option(&routine.recipe, "--ptxas-options=-v"));
  assert_works(finish("__global__ void other() {}\n__global__ void k() { int unused; "
                      "asm volatile(\"wgmma.fence.sync.aligned; // {\"); }"));
  const char *log = text_string(&routine.recipe.log), *ptx = text_string(&routine.module->code.ptx);
  assert_non_null(strstr(log, "source(2): warning"));
  assert_non_null(strstr(ptx, "wgmma"));
  assert_true(!strstr(ptx, "other") && !strstr(ptx, "gpush") && !strstr(log, "gpush"));
}

static void finds_whether_a_kernel_synchronizes_its_grid(void **state) {
  (void)state;
  static const char source[] =
      "#include <cooperative_groups.h>\n#define SYNC cooperative_groups::this_grid().sync()\n"
      "__global__ void never() {}\n"
      "__global__ void maybe(bool syncs) { if (syncs) SYNC; }\n"
      "__global__ void always() { asm volatile(\"{\\n}\\n\"); SYNC; }";
  static const char *const names[] = {
      [GRID_SYNC_NEVER] = "never", [GRID_SYNC_MAYBE] = "maybe", [GRID_SYNC_ALWAYS] = "always"};
  for (int i = 0; i < COUNT_OF(names); i++) {
    assert_works(build_kernel(names[i], source));
    assert_int_equal(routine.demands.grid_sync, i);
  }
}

static void reads_ptx_that_was_written_by_hand(void **state) {
  (void)state;
  PtxEntry entry;
  const char *ptx = "// The .entry below.\r\n.entry k\r\n()\r\n{\r\n}\r\n.entry k2() {}";
  assert_true(ptx_find_kernel(ptx, "k", &entry));
  assert_string_equal(entry.end, "\r\n.entry k2() {}");
  assert_false(ptx_find_kernel(ptx, "below.", &entry));
}

static void nvcc_takes_an_architecture_with_a_suffix(void **state) {
  (void)state;
  for (int is_joined = 0; is_joined < 2; is_joined++) {
    begin(TARGET_CUB, "f");
    assert_works(recipe_add_option(&routine.recipe, is_joined ? "-arch=sm_90a" : "-arch"));
    if (!is_joined) assert_works(recipe_add_option(&routine.recipe, "sm_90a"));
    assert_works(finish("__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }\n"
                        "void f() { k<<<1, 128>>>(); }"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(nvrtc_builds_the_c_headers),
      cmocka_unit_test(a_mistake_does_not_wait_for_nvcc),
      cmocka_unit_test(nvcc_builds_a_whole_program_once),
      cmocka_unit_test(nvcc_gets_what_only_it_can_read),
      cmocka_unit_test(finds_a_kernel_by_any_clear_name),
      cmocka_unit_test(a_wrong_name_lists_the_kernels),
      cmocka_unit_test(defines_skip_the_toolkits_headers),
      cmocka_unit_test(finds_whether_a_kernel_synchronizes_its_grid),
      cmocka_unit_test(reads_ptx_that_was_written_by_hand),
      cmocka_unit_test(nvcc_takes_an_architecture_with_a_suffix),
      cmocka_unit_test(keeps_the_log_and_the_kernels_own_ptx),
  };
  return cmocka_run_group_tests(tests, make_folder, tear_down);
}
