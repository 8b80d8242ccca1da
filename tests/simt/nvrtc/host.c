/* Compiles a kernel's source into a sanitized shared object for the CPU. */
#include "kernels/support/atomic_file.h"
#include "kernels/support/embedded.h"
#include "kernels/support/process.h"
#include "tests/simt/nvrtc/steps.h"

#include <string.h>

/* The files of tests/simt/kernel. They are embedded in this library because gpush's disk cache keys
 * on the library, so editing one of them invalidates the cached kernels. */
extern const EmbeddedFile simt_sources[];

/* Alignment is checked because a GPU faults on a misaligned access and x86 does not. Indices into
 * local arrays are checked because AddressSanitizer cannot watch the stacks of fibers (see
 * driver/fiber.h). The sanitizers' and libm's functions are resolved in the program that loads the
 * module. Tests spend longer compiling kernels than running them, so the level is -Og and address
 * checks are calls, not inline code. */
#define OPTIONS                                                                                    \
  "-std=c++17", "-Og", "-g1", "-w", "-pipe", "-shared", "-fPIC", "-nostdlib",                      \
      "-fvisibility=hidden", "-ffp-contract=off", "-fno-strict-aliasing", "-fno-math-errno",       \
      "-fno-exceptions", "-fno-rtti", "-fsanitize=address,alignment,bounds",                       \
      "-fno-sanitize-recover=all", "--param=asan-stack=0", "--param=asan-globals=0",               \
      "--param=asan-instrumentation-with-call-threshold=0", "-o", "program.so", "program.cpp",     \
      "-lgcc"

static void add_file(Text *source, const char *name) {
  text_format(source, "#line 1 \"simt/kernel/%s\"\n", name);
  const char *text = embedded_find(simt_sources, name, strlen(name))->text;
  text_add(source, text);
}

static void define_architecture(Text *source, Request request) {
  static const char prefix[] = "-arch=sm_";
  for (int i = 0; i < request.option_count; i++)
    if (strncmp(request.options[i], prefix, strlen(prefix)) == 0)
      text_format(source, "#define __CUDA_ARCH__ %s0\n", request.options[i] + strlen(prefix));
}

static Error *assemble(Request request, Text *source) {
  define_architecture(source, request);
  add_file(source, "interface.h");
  add_file(source, "builtins.hpp");
  add_file(source, "machine.hpp");
  text_add(source, request.source);
  add_file(source, "entry.hpp");
  return text_status(source);
}

static Error *compile_in(const Path *folder, const Text *source, Text *object) {
  Path path;
  TRY(path_format(&path, "%s/program.cpp", folder->text));
  TRY(atomic_file_replace(path.text, source->data, source->length));
  Text log = {0};
  Error *error = process_run((const char *[]){SIMT_COMPILER, OPTIONS, NULL}, folder->text, &log);
  text_free(&log);
  if (error) return error;
  TRY(path_format(&path, "%s/program.so", folder->text));
  return file_read(path.text, object);
}

Error *compile_for_host(Request request, Text *image) {
  Path folder;
  TRY(folder_make_temporary(&folder));
  Text source = {0}, object = {0};
  Error *error = assemble(request, &source);
  if (!error) error = compile_in(&folder, &source, &object);
  text_append(image, &object.length, sizeof object.length);
  text_join(image, &object);
  text_free(&source);
  text_free(&object);
  folder_remove(folder.text);
  return error ? error : text_status(image);
}
