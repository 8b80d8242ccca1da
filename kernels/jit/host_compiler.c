/* The system's C++ compiler, for the host back end. */
#include "kernels/jit/build_folder.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/identity.h"
#include "kernels/support/process.h"

/* A sanitized gpush sanitizes the code that it generates too. That code uses the sanitizer runtime
 * that the process has already loaded. */
#ifdef GPUSH_SANITIZE
#define OPTIMIZATION "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
#else
#define OPTIMIZATION "-O2"
#endif

/* The host's algorithms do not use the C++ library, and linking it would double the compile time.
 */
#define OPTIONS                                                                                    \
  "-std=c++17", OPTIMIZATION, "-w", "-pipe", "-shared", "-fPIC", "-ffp-contract=off",              \
      "-fno-strict-aliasing", "-fno-math-errno", "-fno-exceptions", "-nostdlib",                   \
      "-Wl,--version-script=exports.map", "-o", "program.so", "program.cpp", "-lm", "-lc", "-lgcc"

Error *compiler_find_host_cxx(Path *path) {
  const char *chosen = process_variable("GPUSH_CXX");
  if (chosen) {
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
  TRY(compiler_find_host_cxx(&compiler));
  identify_options((const char *[]){OPTIONS, NULL}, identity);
  identify_cxx_variables(identity);
  return identify_compiler(compiler.text, identity);
}

static Error *compile(const Build *build, Text *image) {
  Path compiler;
  BuildFolder folder;
  TRY(compiler_find_host_cxx(&compiler));
  TRY(build_folder_open(&folder));
  Text log = {0};
  Error *error = build_folder_compile(&folder, (const char *[]){compiler.text, OPTIONS, NULL},
                                      "program.cpp", build->source, &log, image);
  text_free(&log);
  build_folder_close(&folder);
  return error;
}

const Compiler host_compiler = {.identify = identify, .compile = compile};
