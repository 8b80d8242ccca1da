/* The signatures of functions whose parameters are no plain scalars or pointers. */
#include "tests/unit/fake_gpu.h"

typedef struct Case {
  const char *source; /* It defines the type X. */
  const char *layout; /* As write_layout gives it. */
  const char *native; /* The layout in a native function, if that differs; or "" to leave it out. */
} Case;

#define EIGHT(p) p "0, " p "1, " p "2, " p "3, " p "4, " p "5, " p "6, " p "7"
#define SIXTY_FOUR                                                                                 \
  EIGHT("a")                                                                                       \
  "," EIGHT("b") "," EIGHT("c") "," EIGHT("d") "," EIGHT("e") "," EIGHT("f") "," EIGHT(            \
      "g") "," EIGHT("h")

static const Case cases[] = {
    {"using X = float3;", "{0:f32 4:f32 8:f32}12", NULL},
    {"using X = dim3;", "{0:u32 4:u32 8:u32}12", NULL},
    {"struct X { half a; half2 b; half *p; };", "{0:f16 4:{0:f16 2:f16}4 8:*}16", NULL},
    {"struct X { char a; double b; };", "{0:i8 8:f64}16", NULL},
    {"struct X { const float *__restrict__ a; int *const b; };", "{0:const f32* 8:i32*}16", NULL},
    {"struct I { short s; float2 v; }; struct X { bool b; I i[2]; int m[2][3]; };",
     "{0:bool 8:[2]{0:i16 8:{0:f32 4:f32}8}16 40:[2][3]i32}64", NULL},
    {"struct X { char a; alignas(128) int b; char c; };", "{0:i8 128:i32 132:i8}256", NULL},
    {"\n#pragma pack(1)\nstruct X { char a; int b; };\n#pragma pack()\n", "{0:i8 1:i32}5", NULL},
    {"struct X { int a = 1; X *next = nullptr; static const int s = 3; };", "{0:i32 8:*}16", NULL},
    {"typedef struct { enum { A = -1 } e; } I; typedef struct { I i; } X;", "{0:{0:i32}4}4", NULL},
    {"struct X { float w[2048]; int n; };", "{0:[2048]f32 8192:i32}8196", NULL},
    {"struct X { int n; CUtensorMap_st map; };", "{0:i32 128:map}256", NULL},
    {"using X = cuda::std::array<float *, 3>;", "{0:[3]f32*}24", NULL},
    {"struct X { __device__ float operator()(float x) const { return x; } };", "{}1", NULL},
    {"union U { int a; float b; }; struct X { U u; cudaStream_t s; };", "{0:4 8:8}16", NULL},
    {"struct X { int a; void operator&() const = delete; };", "{0:i32}4", NULL},
    {"using X = cudaTextureObject_t;", "u64", NULL},
    {"using X = const float &;", "const f32*", "f32"},
    {"using X = float2 &;", "*", "{0:f32 4:f32}8"},

    /* Of these only the size is known. */
    {"struct X { int a : 3; int b : 3; double c; };", "16", NULL},
    {"struct X { volatile int a : 3; };", "4", NULL},
    {"union X { int a; float b; };", "4", NULL},
    {"struct X { int c; union { int a; float b; }; };", "8", NULL},
    {"struct X { int c; struct { int a; float b; }; };", "12", NULL},
    {"struct B { int a; }; struct X : B { int b; };", "8", NULL},
    {"class X { int a; public: __device__ X(int a) : a(a) {} };", "4", NULL},
    {"struct X final { int a; };", "4", NULL},
    {"struct X { int a; int &r; };", "16", NULL},
    {"struct N { template <class U> constexpr __host__ __device__ N(U) {} };"
     "struct X { int a; N n = 1; };",
     "8", NULL},
    {"struct X { int a; __device__ ~X() {} };", "4", ""},
    {"struct X { int " SIXTY_FOUR ", z; };", "260", NULL},
    {"using X = float (*)(float);", "8", NULL},
    {"struct S; using X = int (S::*)();", "16", NULL},
    {"using X = cudaStream_t;", "8", ""},
};

static Error *build(Target target, const char *option, const char *source) {
  begin(target, "k");
  if (option) TRY(recipe_add_option(&routine.recipe, option));
  return finish(source);
}

static void write_layout(const Parameter *type, Text *text) {
  int offset = 0;
  if (type->is_const) text_add(text, "const ");
  switch (type->kind) {
  case GPUSH_SCALAR: text_add(text, scalar_name(type->scalar)); break;
  case GPUSH_TYPED_POINTER: text_format(text, "%s*", scalar_name(type->scalar)); break;
  case GPUSH_OPAQUE_POINTER: text_add(text, "*"); break;
  case GPUSH_TENSOR_MAP: text_add(text, "map"); break;
  case GPUSH_ARRAY:
    text_format(text, "[%d]", type->count);
    write_layout(signature_part(&routine.signature, type, 0, &offset), text);
    break;
  case GPUSH_STRUCT:
    text_add(text, "{");
    for (int i = 0; i < type->count; i++) {
      const Parameter *member = signature_part(&routine.signature, type, i, &offset);
      text_format(text, "%s%d:", i ? " " : "", offset);
      write_layout(member, text);
    }
    text_format(text, "}%d", type->size);
    break;
  default: text_format(text, "%d", parameter_size(type));
  }
}

static void assert_layout(int index, const char *layout) {
  Text text = {0};
  write_layout(&routine.signature.parameters[index], &text);
  assert_string_equal(text_string(&text), layout);
  text_free(&text);
}

static const char *layout_for(const Case *test, Target target) {
  /* NVRTC 12.4 leaves an anonymous struct out of the struct around it. */
  if (strstr(test->source, "; struct { ") && target == TARGET_DEVICE) {
    Toolkit toolkit = {0};
    error_free(toolkit_choose(&toolkit));
    if (toolkit.version < 13000) return "";
  }
  return target == TARGET_CUB && test->native ? test->native : test->layout;
}

/* Builds one function with a parameter for each case. */
static void check_cases(Target target, const char *option) {
  Text source = {0};
  text_add(&source, "#include <cuda_fp16.h>\n#include <cuda/std/array>\n"
                    "struct alignas(128) CUtensorMap_st { long long opaque[16]; };\n");
  for (int i = 0; i < COUNT_OF(cases); i++)
    text_format(&source, "namespace case%d { %s }\n", i, cases[i].source);
  text_format(&source, "%s void k(int", target == TARGET_DEVICE ? "__global__" : "");
  for (int i = 0; i < COUNT_OF(cases); i++)
    if (*layout_for(&cases[i], target)) text_format(&source, ", case%d::X", i);
  text_add(&source, ") {}");
  assert_works(build(target, option, text_string(&source)));
  text_free(&source);
  for (int i = 0, index = 1; i < COUNT_OF(cases); i++)
    if (*layout_for(&cases[i], target)) assert_layout(index++, layout_for(&cases[i], target));
}

static void a_kernel_takes_any_type(void **state) {
  (void)state;
  check_cases(TARGET_DEVICE, "-std=c++17");
  check_cases(TARGET_DEVICE, "-std=c++20");
}

static void a_native_function_takes_plain_types(void **state) {
  (void)state;
  check_cases(TARGET_CUB, NULL);
}

static void a_native_function_refuses_a_class_that_owns_memory(void **state) {
  (void)state;
  assert_fails(build(TARGET_CUB, NULL,
                     "#include <vector>\nstruct Hidden;\n"
                     "std::vector<int> k(int, std::vector<int>, Hidden &) { return {}; }"),
               "parameter 2 of k cannot be made from its bytes");
}

static void vectors_need_no_struct_in_the_source(void **state) {
  (void)state;
  assert_works(build(TARGET_DEVICE, NULL, "__global__ void k(int4) {}"));
  assert_layout(0, "{0:i32 4:i32 8:i32 12:i32}16");
  assert_works(build(TARGET_DEVICE, "-std=c++14", "__global__ void k(int4, int *) {}"));
  assert_layout(0, "16");
}

static void structs_beyond_the_table_of_members_are_bytes(void **state) {
  (void)state;
  assert_works(build(TARGET_DEVICE, NULL,
                     "struct X { char " SIXTY_FOUR "; };"
                     "__global__ void k(X, X, X, X, X, X, X, short) {}"));
  assert_int_equal(routine.signature.parameters[5].count, 64);
  assert_int_equal(routine.signature.members[MAX_MEMBERS - 1].offset, 63);
  assert_layout(6, "64");
  assert_layout(7, "i16");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_kernel_takes_any_type),
      cmocka_unit_test(a_native_function_takes_plain_types),
      cmocka_unit_test(a_native_function_refuses_a_class_that_owns_memory),
      cmocka_unit_test(vectors_need_no_struct_in_the_source),
      cmocka_unit_test(structs_beyond_the_table_of_members_are_bytes),
  };
  return cmocka_run_group_tests(tests, make_folder, tear_down);
}
