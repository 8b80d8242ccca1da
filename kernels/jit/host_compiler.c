/* The system's C++ compiler, for the host back end. */
#include "kernels/jit/compiler.h"
#include "kernels/jit/identity.h"
#include "kernels/support/process.h"

#include <stdlib.h>

/* A sanitized gpush checks the code that it generates too. The runtime is the process's own. */
#ifdef GPUSH_SANITIZE
#define LEVEL "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
#else
#define LEVEL "-O2"
#endif

/* The loops use nothing of the C++ library, and linking it would double the time. */
#define OPTIONS                                                                                    \
  "-std=c++17", LEVEL, "-w", "-pipe", "-shared", "-fPIC", "-ffp-contract=off",                     \
      "-fno-strict-aliasing", "-fno-math-errno", "-fno-exceptions", "-nostdlib",                   \
      "-Wl,--version-script=exports.map", "-o", "program.so", "program.cpp", "-lm", "-lc", "-lgcc"

static Error *find_compiler(Path *path) {
  const char *chosen = getenv("GPUSH_CXX");
  if (chosen && *chosen) {
    if (process_find(chosen, path)) return NULL;
    return error_new("GPUSH_CXX: '%s' was not found; set it to a C++ compiler, or unset it",
                     chosen);
  }
  if (process_find("c++", path) || process_find("g++", path) || process_find("clang++", path))
    return NULL;
  return error_new("the host back end needs a C++ compiler; install g++, or set GPUSH_CXX");
}

static Error *identify(const Build *build, Text *identity) {
  (void)build;
  Path compiler;
  TRY(find_compiler(&compiler));
  identify_options((const char *[]){OPTIONS, NULL}, identity);
  identify_cxx_variables(identity);
  return identify_compiler(compiler.text, identity);
}

static Error *compile(const Build *build, Text *image) {
  Path compiler;
  BuildFolder build_folder;
  TRY(find_compiler(&compiler));
  TRY(build_folder_open(&build_folder));
  Error *error = compiler_run(&build_folder, (const char *[]){compiler.text, OPTIONS, NULL},
                              "program.cpp", build->source, image);
  build_folder_close(&build_folder);
  return error;
}

const Compiler host_compiler = {identify, compile};
