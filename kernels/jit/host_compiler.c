/* The system's C++ compiler, for the host back end. */
#include "kernels/jit/compiler.h"
#include "kernels/support/process.h"

#include <stdlib.h>

/* The loops use nothing of the C++ library, and linking it would double the time. */
#define OPTIONS                                                                                    \
  "-std=c++17", "-O2", "-w", "-pipe", "-shared", "-fPIC", "-ffp-contract=off",                     \
      "-fno-strict-aliasing", "-fno-math-errno", "-fno-exceptions", "-nostdlib",                   \
      "-Wl,--version-script=exports.map", "-o", "program.so", "program.cpp", "-lm", "-lc", "-lgcc"

static Error *find_compiler(Path *path) {
  const char *chosen = getenv("GPUSH_CXX");
  if (chosen && *chosen)
    return process_find(chosen, path) ? NULL : error_new("GPUSH_CXX: '%s' was not found", chosen);
  if (process_find("c++", path) || process_find("g++", path) || process_find("clang++", path))
    return NULL;
  return error_new("the host back end needs a C++ compiler; install g++, or set GPUSH_CXX");
}

static Error *identify(const Build *build, Text *identity) {
  (void)build;
  Path compiler;
  TRY(find_compiler(&compiler));
  compiler_identify_file(compiler.text, identity);
  compiler_identify_options((const char *[]){OPTIONS, NULL}, identity);
  return NULL;
}

static Error *compile(const Build *build, Text *image) {
  Path compiler;
  TRY(find_compiler(&compiler));
  return compiler_run((const char *[]){compiler.text, OPTIONS, NULL}, "program.cpp", build->source,
                      image);
}

const Compiler host_compiler = {"the C++ compiler", identify, compile};
