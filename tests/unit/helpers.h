/* For tests of compilers and caches: assertions on errors, and a folder that holds their files. */
#pragma once

#include "kernels/jit/request.h"
#include "kernels/jit/toolkit.h"
#include "kernels/support/atomic_file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static Path folder;

static inline void assert_works(Error *error) {
  if (error) fail_msg("%s", error->message);
}

static inline void assert_fails(Error *error, const char *text) {
  const char *message = error ? error->message : "no error";
  if (!strstr(message, text)) fail_msg("got \"%s\", want \"%s\"", message, text);
  error_free(error);
}

static inline Path in_folder(const char *name) {
  Path path;
  assert_works(path_format(&path, "%s/%s", folder.text, name));
  return path;
}

static inline void write_file(const char *name, const char *text) {
  assert_works(atomic_file_replace(in_folder(name).text, text, strlen(text)));
}

static inline void need_toolkit(void) {
  Path nvcc;
  if (compiler_for(TARGET_DEVICE) == &host_compiler || !toolkit_find("bin/nvcc", &nvcc)) skip();
}

/* Makes `folder`, and puts the disk cache in it. */
static inline int make_folder(void **state) {
  (void)state;
  assert_works(folder_make_temporary(&folder));
  return setenv("GPUSH_CACHE_DIR", in_folder("cache").text, true);
}

static inline int remove_folder(void **state) {
  (void)state;
  folder_remove(folder.text);
  return 0;
}

#define FOLDER_TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)
