/* What the disk cache's key covers. Nothing is compiled here. */
#include "kernels/jit/cccl.h"
#include "kernels/user/kernel_build.h"
#include "tests/unit/helpers.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static Build build;
static Recipe recipe; /* If this has source text, the build is of a user's code. */
static Digest latest;

static Digest key(void) {
  Digest digest = {0};
  Assembled assembled = {0};
  Build whole = build;
  if (recipe.text.length) {
    assert_works(recipe_assemble(&recipe, &assembled));
    whole.source = text_string(&assembled.source);
    whole.user = assembled_build(&assembled).user;
  }
  assert_works(build_key(&whole, &digest));
  assembled_free(&assembled);
  return digest;
}

static bool key_has_changed(void) {
  Digest before = latest;
  latest = key();
  return !digest_equal(before, latest);
}

#define CHECK_KEY(action, changes)                                                                 \
  do {                                                                                             \
    key_has_changed();                                                                             \
    action;                                                                                        \
    assert_int_equal(key_has_changed(), changes);                                                  \
  } while (0)
#define CHANGES_KEY(action) CHECK_KEY(action, true)
#define KEEPS_KEY(action) CHECK_KEY(action, false)

static void begin(Target target) {
  if (target != TARGET_HOST) need_toolkit();
  build = (Build){.target = target, .architecture = 90, .source = "int a;"};
  /* The fixture gives no version, so it stands in for a CCCL that is too old. */
  Error *too_old = target == TARGET_CUB ? cccl_check_for_cub(NULL) : NULL;
  if (too_old) build.cccl = "tests/fixtures/cccl";
  error_free(too_old);
  recipe_free(&recipe);
  recipe = (Recipe){.target = target};
}

static void begin_users(Target target, const char *source) {
  begin(target);
  assert_works(folder_make(in_folder("src/below").text));
  assert_works(folder_make(in_folder("other").text));
  write_file("src/k.cu", source);
  assert_works(recipe_set_file(&recipe, in_folder("src/k.cu").text));
}

static void add_option(const char *start, const char *name, const char *end) {
  Path option;
  assert_works(path_format(&option, "%s%s%s", start, in_folder(name).text, end));
  assert_works(recipe_add_option(&recipe, option.text));
}

static void write_program(const char *name, const char *text) {
  write_file(name, text);
  assert_int_equal(chmod(in_folder(name).text, S_IRWXU), 0);
}

/* Whether setting the variable changes the key. Restores the variable's value afterwards. */
static bool key_covers_variable(const char *name, const char *value) {
  const char *own = getenv(name);
  char *kept = own ? strdup(own) : NULL;
  key_has_changed();
  setenv(name, value, true);
  bool changed = key_has_changed();
  assert_int_equal(kept ? setenv(name, kept, true) : unsetenv(name), 0);
  free(kept);
  return changed;
}

static void covers_the_source_and_the_architecture(void **state) {
  (void)state;
  for (Target target = TARGET_HOST; target <= TARGET_CUB; target++) {
    begin(target);
    KEEPS_KEY(begin(target));
    CHANGES_KEY(build.source = "int b;");
    if (target != TARGET_HOST) CHANGES_KEY(build.architecture = 80);
  }
}

static void covers_options_and_definitions(void **state) {
  (void)state;
  for (Target target = TARGET_DEVICE; target <= TARGET_CUB; target++) {
    begin_users(target, "int a;");
    CHANGES_KEY(assert_works(recipe_add_option(&recipe, "--use_fast_math")));
    CHANGES_KEY(assert_works(recipe_define(&recipe, "N", "1")));
    CHANGES_KEY(text_add(&recipe.name, "k"));
  }
}

static void covers_the_environment(void **state) {
  (void)state;
  begin(TARGET_HOST);
  assert_true(key_covers_variable("CPATH", "/a"));
  assert_true(key_covers_variable("COMPILER_PATH", "/a"));
  assert_false(key_covers_variable("TMPDIR", "/a"));
  begin(TARGET_DEVICE);
  assert_true(key_covers_variable("NVRTC_APPEND_FLAGS", "-G"));
  begin(TARGET_CUB);
  const char *names[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",  "NVCC_CCBIN",
                         "PTXAS_FLAGS",        "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
  for (int i = 0; i < COUNT_OF(names); i++) assert_true(key_covers_variable(names[i], "-G"));
  if (!getenv("NVCC_CCBIN")) assert_false(key_covers_variable("NVCC_CCBIN", ""));
}

/* Replaces a file but keeps its size and modification time, as unpacking an archive over it may. */
static void replace_keeping_times(const char *name, const char *text) {
  struct stat old, new;
  assert_int_equal(stat(in_folder(name).text, &old), 0);
  do {
    write_program(name, text);
    utimensat(AT_FDCWD, in_folder(name).text, (struct timespec[]){old.st_atim, old.st_mtim}, 0);
    assert_int_equal(stat(in_folder(name).text, &new), 0);
  } while (memcmp(&old.st_ctim, &new.st_ctim, sizeof old.st_ctim) == 0);
}

static void covers_the_compiler(const char *variable) {
  write_program("cxx", "one");
  setenv(variable, in_folder("cxx").text, true);
  CHANGES_KEY(replace_keeping_times("cxx", "two"));
  write_program("cxx", "#!/bin/sh\ncat \"$0.version\"\n");
  write_file("cxx.version", "12.2");
  CHANGES_KEY(write_file("cxx.version", "12.3"));
  unsetenv(variable);
}

static void covers_the_cxx_compiler_and_what_it_wraps(void **state) {
  (void)state;
  begin(TARGET_HOST);
  covers_the_compiler("GPUSH_CXX");
  begin(TARGET_CUB);
  covers_the_compiler("NVCC_CCBIN");
}

static void covers_the_parts_of_the_toolkit(void **state) {
  (void)state;
  const char *parts[] = {"cuda/bin/nvcc", "cuda/bin/ptxas", "cuda/nvvm/bin/cicc"};
  begin(TARGET_CUB);
  assert_works(folder_make(in_folder("cuda/bin").text));
  assert_works(folder_make(in_folder("cuda/nvvm/bin").text));
  assert_works(folder_make(in_folder("cuda/lib").text));
  assert_works(folder_make(in_folder("cuda/include/cub").text));
  write_file("cuda/lib/libnvrtc.so.13", "");
  write_file("cuda/lib/libnvrtc-builtins.so.13.0", "");
  write_file("cuda/include/cub/version.cuh", "");
  write_program(parts[0], "first");
  assert_true(key_covers_variable("CUDA_HOME", in_folder("cuda").text));
  const char *own = getenv("CUDA_HOME");
  char *kept = strdup(own ? own : "");
  setenv("CUDA_HOME", in_folder("cuda").text, true);
  for (int i = 0; i < COUNT_OF(parts); i++) CHANGES_KEY(write_program(parts[i], "a part"));
  setenv("CUDA_HOME", kept, true);
  free(kept);
}

static void covers_the_cccl_tree(void **state) {
  (void)state;
  Path cccl = in_folder("cccl");
  assert_works(folder_make(in_folder("cccl/cub/cub/block").text));
  assert_works(folder_make(in_folder("cccl/libcudacxx/include/cuda").text));
  write_file("cccl/cub/cub/version.cuh", "1");
  begin(TARGET_CUB);
  CHANGES_KEY(build.cccl = cccl.text);
  CHANGES_KEY(write_file("cccl/cub/cub/block/load.cuh", "1"));
  CHANGES_KEY(replace_keeping_times("cccl/cub/cub/block/load.cuh", "2"));
  CHANGES_KEY(write_file("cccl/libcudacxx/include/cuda/atomic", "1"));
  KEEPS_KEY(write_file("cccl/README.md", "1"));
  begin_users(TARGET_DEVICE, "#include <thrust/pair.h>");
  add_option("-I", "cccl/cub", "");
  CHANGES_KEY(write_file("cccl/cub/cub/block/store.cuh", "1"));
}

static void covers_nested_headers(void **state) {
  (void)state;
  begin_users(TARGET_DEVICE, "#include \"below/a.h\"\n#if __has_include(<maybe.h>)\n#endif");
  write_file("src/below/a.h", "#include \"b.h\"\n  #  include <c.h>\n#include \"../../other/d.h\"");
  const char *headers[] = {"src/below/b.h", "src/c.h", "other/d.h", "src/maybe.h"};
  for (int i = 0; i < COUNT_OF(headers); i++) {
    CHANGES_KEY(write_file(headers[i], "1"));
    CHANGES_KEY(write_file(headers[i], "2"));
  }
  KEEPS_KEY(write_file("src/unused.h", "1"));
}

static void covers_headers_beside_a_link(void **state) {
  (void)state;
  begin_users(TARGET_DEVICE, "#include \"below/link.h\"");
  write_file("other/target.h", "#include \"beside.h\"");
  assert_int_equal(symlink("../../other/target.h", in_folder("src/below/link.h").text), 0);
  CHANGES_KEY(write_file("src/below/beside.h", "1"));
}

static void covers_headers_that_macros_name(void **state) {
  (void)state;
  begin_users(TARGET_DEVICE,
              "#define FAR \"../other/far.h\"\n#include FAR\n#include QUOTE(near.h)");
  CHANGES_KEY(write_file("other/far.h", "1"));
  CHANGES_KEY(write_file("src/near.h", "1"));
  add_option("-DGIVEN=\"", "other/given.h", "\"");
  CHANGES_KEY(write_file("other/given.h", "1"));
}

static void covers_headers_that_options_and_variables_lead_to(void **state) {
  (void)state;
  begin_users(TARGET_CUB, "#include <by_option.h>\n#include <by_variable.h>");
  write_file("other/first.h", "#include \"second.h\"");
  add_option("--pre-include=", "other/first.h", "");
  CHANGES_KEY(write_file("other/second.h", "1"));
  add_option("-Xcompiler=-I", "src/below", ",-Wall");
  CHANGES_KEY(write_file("src/below/by_option.h", "1"));
  setenv("CPATH", in_folder("other").text, true);
  CHANGES_KEY(write_file("other/by_variable.h", "1"));
  unsetenv("CPATH");
}

static void covers_static_libraries_and_objects(void **state) {
  (void)state;
  const char *files[] = {"other/by path.a", "other/libnamed.a", "other/object.o"};
  begin_users(TARGET_CUB, "int a;");
  for (int i = 0; i < COUNT_OF(files); i++) write_file(files[i], "1");
  assert_works(recipe_add_link(&recipe, in_folder(files[0]).text));
  add_option("-L", "other", "");
  assert_works(recipe_add_link(&recipe, "named"));
  add_option("-Xlinker=", files[2], ",-s");
  for (int i = 0; i < COUNT_OF(files); i++) CHANGES_KEY(write_file(files[i], "22"));
}

static int tear_down(void **state) {
  recipe_free(&recipe);
  return remove_folder(state);
}

#define KEY_TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      KEY_TEST(covers_the_source_and_the_architecture),
      KEY_TEST(covers_options_and_definitions),
      KEY_TEST(covers_the_environment),
      KEY_TEST(covers_the_cxx_compiler_and_what_it_wraps),
      KEY_TEST(covers_the_parts_of_the_toolkit),
      KEY_TEST(covers_the_cccl_tree),
      KEY_TEST(covers_nested_headers),
      KEY_TEST(covers_headers_beside_a_link),
      KEY_TEST(covers_headers_that_macros_name),
      KEY_TEST(covers_headers_that_options_and_variables_lead_to),
      KEY_TEST(covers_static_libraries_and_objects),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
