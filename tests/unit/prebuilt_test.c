/* Prebuilt kernels: the checks of their files, their parameters, and what Triton's need. */
#include "kernels/jit/cubin.h"
#include "kernels/user/declared.h"
#include "tests/unit/fake_gpu.h"

#include <elf.h>

#define TRITON "tests/fixtures/triton/"

static const int add_sizes[] = {8, 8, 8, 4, 8, 8, 0}, row_sum_sizes[] = {8, 8, 8, 8, 0};

/* `types` are separated by zero bytes, and end with an empty one. */
static Error *load(const char *path, const int *sizes, const char *types) {
  begin(TARGET_DEVICE, NULL);
  parameter_sizes = sizes;
  for (; *types; types += strlen(types) + 1) TRY(recipe_add_parameter(&routine.recipe, types));
  return finish_with_file(path);
}

static Text read_fixture(const char *path) {
  Text bytes = {0};
  assert_works(file_read(path, &bytes));
  return bytes;
}

static Error *load_bytes(const char *name, const void *bytes, size_t length) {
  assert_works(atomic_file_replace(in_folder(name).text, bytes, length));
  return load(in_folder(name).text, row_sum_sizes, "f32*\0f32*\0");
}

static Error *try_launch(int threads, int shared, Grid *grid) {
  void *rest[2] = {0};
  *grid = (Grid){.threads = {threads, 1, 1}, .shared_bytes = shared};
  TRY(contract_apply(&routine.contract, "k", grid, rest));
  for (int i = 0; i < routine.contract.null_count; i++) assert_null(*(void **)rest[i]);
  return NULL;
}

static void hides_tritons_scratch_pointers(void **state) {
  (void)state;
  Toolkit toolkit = {0};
  error_free(toolkit_choose(&toolkit));
  /* Triton wrote the PTX for CUDA 12.8. */
  for (int is_ptx = 0; is_ptx <= (toolkit.version >= 12080); is_ptx++) {
    assert_works(load(is_ptx ? TRITON "add.ptx" : TRITON "add.cubin", add_sizes,
                      "const f32*\0float const *\0f32 *\0int\0"));
    assert_string_equal(text_string(&routine.recipe.name), "add");
    assert_int_equal(routine.contract.null_count, 2);
    assert_true(routine.signature.parameters[1].is_const);
    assert_works(try_launch(128, 0, &(Grid){0}));
    assert_memory_equal(routine.demands.threads, ((int[]){128, 1, 1}), 3 * sizeof(int));
  }
  assert_fails(load(TRITON "add.cubin", add_sizes, "f32*\0f32*\0f32*\0i64\0"),
               "parameter 4 of add has 4 bytes, and parameters[4], 'i64', has 8");
  assert_fails(load(TRITON "add.cubin", add_sizes, "f32*\0f32*\0f32*\0"), "lists 3");
  assert_fails(load(TRITON "add.cubin", add_sizes, ""), "of 8, 8, 8, 4, 8 and 8 bytes");
}

static void gives_tritons_kernel_its_shared_memory(void **state) {
  (void)state;
  Grid grid;
  assert_works(load(TRITON "row_sum.cubin", row_sum_sizes, "f32*\0f32*\0"));
  assert_works(try_launch(256, 0, &grid));
  assert_int_equal(grid.shared_bytes, 32);
  assert_fails(try_launch(256, 16, &grid), "shared must be at least 32");
  Text cubin = read_fixture(TRITON "row_sum.cubin");
  assert_works(load_bytes("alone.cubin", cubin.data, cubin.length));
  assert_fails(try_launch(256, 0, &grid), "uses dynamic shared memory");
  write_file("alone.json", "{\"name\": \"row_sum\", \"shared\": 0, \"num_warps\": 8, "
                           "\"global_scratch_size\": 128, \"profile_scratch_size\": 0}");
  assert_fails(load_bytes("alone.cubin", cubin.data, cubin.length), "needs 128 bytes of scratch");
  text_free(&cubin);
}

static void reads_types_from_a_symbol(void **state) {
  (void)state;
  static UserSignature signature;
  /* void k<int>(const float *, unsigned long, Pair<int, int>, float4 *) */
  const char *symbol = "_Z1kIiEvPKfm4PairIiiEP6float4";
  assert_true(declared_by_symbol(&signature, symbol, (const int[]){8, 8, 12, 8}, 4));
  const Parameter *types = signature.parameters;
  assert_true(types[0].kind == GPUSH_TYPED_POINTER && types[0].is_const);
  assert_true(types[1].kind == GPUSH_SCALAR && types[1].scalar == SCALAR_U64);
  assert_true(types[2].kind == GPUSH_BYTES && types[2].size == 12);
  assert_true(types[3].kind == GPUSH_OPAQUE_POINTER && types[3].alignment == 16);
  assert_false(declared_by_symbol(&signature, symbol, (const int[]){8, 8, 12}, 3));
  assert_false(declared_by_symbol(&signature, "k", (const int[]){8}, 1));
}

static void names_the_cause_of_a_bad_file(void **state) {
  (void)state;
  Text cubin = read_fixture(TRITON "row_sum.cubin"), ptx = read_fixture(TRITON "add.ptx");
  assert_fails(load_bytes("k.cubin", "", 0), "is no CUBIN, fatbin or PTX");
  assert_fails(load_bytes("k.ptx", "garbage", 7), "is no CUBIN, fatbin or PTX");
  assert_fails(load_bytes("k.cubin", cubin.data, cubin.length - 1), "is truncated");
  assert_fails(load_bytes("k.fatbin", "\x50\xed\x55\xba\1\0\20\0\xff\0\0\0\0\0\0\0", 16),
               "is truncated");
  assert_fails(load_bytes("k.ptx", ptx.data, ptx.length / 4), "cannot compile the PTX of '");
  assert_fails(load("/proc/self/exe", row_sum_sizes, ""), "is an ELF file for a CPU");
  assert_fails(cubin_check(&cubin, "k", 120), "k is for sm_90, and this GPU is sm_120");
  text_free(&cubin);
  text_free(&ptx);
}

/* Each copy has its exact size, so that a sanitizer sees any read past it. */
static bool read_copy(const Text *cubin, size_t length, size_t changed) {
  Text copy = {.data = malloc(length), .length = length}, symbols = {0};
  assert_non_null(copy.data);
  memcpy(copy.data, cubin->data, length);
  if (changed < length) copy.data[changed] = (char)~copy.data[changed];
  Error *error = cubin_check(&copy, "k", 90);
  bool is_accepted = !error;
  if (is_accepted) {
    cubin_list_kernels(&copy, &symbols);
    cubin_required_block(&copy, "row_sum", (int[3]){0});
  }
  error_free(error);
  text_free(&symbols);
  text_free(&copy);
  return is_accepted;
}

static void reads_within_any_damaged_cubin(void **state) {
  (void)state;
  Text cubin = read_fixture(TRITON "row_sum.cubin");
  size_t accepted = 0;
  for (size_t at = 1; at < cubin.length; at++) {
    assert_false(read_copy(&cubin, at, at));
    accepted += read_copy(&cubin, cubin.length, at);
  }
  assert_in_range(accepted, 1, cubin.length - sizeof(Elf64_Ehdr));
  text_free(&cubin);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(hides_tritons_scratch_pointers),
      cmocka_unit_test(gives_tritons_kernel_its_shared_memory),
      cmocka_unit_test(reads_types_from_a_symbol),
      cmocka_unit_test(names_the_cause_of_a_bad_file),
      cmocka_unit_test(reads_within_any_damaged_cubin),
  };
  return cmocka_run_group_tests(tests, make_folder, tear_down);
}
