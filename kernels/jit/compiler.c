#include "kernels/jit/compiler.h"

#include "kernels/support/process.h"

#include <string.h>

const Compiler *compiler_for(Target target) {
#ifdef GPUSH_CUDA_ROOT
  if (target == TARGET_DEVICE) return &nvrtc_compiler;
#endif
  return target == TARGET_CUB ? &nvcc_compiler : &host_compiler;
}

/* GCC's preprocessor does not always give the right reason. */
static bool tells_of_full_disk(const char *log) {
  return strstr(log, "No space left on device") || strstr(log, "Disk quota exceeded") ||
         strstr(log, "fatal error: when writing output to");
}

/* After a full disk the log has a line for each tool that gave up, and none says what to do. */
static Error *run_command(const BuildFolder *build_folder, const char *const *command) {
  Text log = {0};
  Error *error = process_run(command, build_folder->path.text, &log);
  bool is_full = error && tells_of_full_disk(text_string(&log));
  text_free(&log);
  if (!is_full) return error;
  error_free(error);
  return build_folder_is_full();
}

/* Exporting only the entry point keeps two objects, built from two CCCLs, from sharing statics. */
Error *compiler_run(const BuildFolder *build_folder, const char *const *command,
                    const char *source_name, const char *source, Text *image) {
  static const char exports[] = "{ global: gpush_entry; local: *; };\n";
  Path output;
  TRY(build_folder_write(build_folder, source_name, source, strlen(source)));
  TRY(build_folder_write(build_folder, "exports.map", exports, strlen(exports)));
  TRY(run_command(build_folder, command));
  TRY(build_folder_path(build_folder, "program.so", &output));
  return file_read(output.text, image);
}

Error *compiler_too_old(const char *name, int architecture) {
  return error_new("this GPU is sm_%d, which %s cannot compile for; install a newer CUDA Toolkit, "
                   "and point CUDA_HOME and LD_LIBRARY_PATH at it",
                   architecture, name);
}
