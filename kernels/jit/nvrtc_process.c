#include "kernels/jit/nvrtc_process.h"

#include "kernels/jit/build_folder.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* The executable of nvrtc_program.c. It is embedded, so that the library needs no file beside it.
 */
__asm__(".pushsection .rodata\n"
        "nvrtc_program: .incbin \"" GPUSH_NVRTC_PROGRAM "\"\n"
        "nvrtc_program_end:\n"
        ".popsection");
extern __attribute__((visibility("hidden"))) const char nvrtc_program[], nvrtc_program_end[];

/* The program runs from memory, since the build folder's disk may be mounted noexec. */
static Error *run_program(const BuildFolder *folder, int memory_file) {
  Path program, input, output;
  ssize_t size = (ssize_t)((uintptr_t)nvrtc_program_end - (uintptr_t)nvrtc_program);
  if (memory_file < 0 || write(memory_file, nvrtc_program, (size_t)size) != size)
    return file_error("write", "NVRTC's program");
  TRY(path_format(&program, "/proc/self/fd/%d", memory_file));
  TRY(build_folder_path(folder, "inputs", &input));
  TRY(build_folder_path(folder, "outputs", &output));
  Text log = {0};
  Error *error =
      build_folder_run(folder, (const char *[]){program.text, input.text, output.text, NULL}, &log);
  text_free(&log);
  return error;
}

static Error *exchange(const BuildFolder *folder, Text *inputs, Text *packed, Text *outputs) {
  Path here;
  text_add(&inputs[INPUT_FOLDER], getcwd(here.text, sizeof here.text) ? here.text : ".");
  TRY(text_pack(inputs, INPUT_COUNT, packed));
  TRY(build_folder_write(folder, "inputs", packed->data, packed->length));
  text_free(packed);
  int memory_file = memfd_create("gpush-nvrtc", MFD_CLOEXEC);
  Error *error = run_program(folder, memory_file);
  if (memory_file >= 0) close(memory_file);
  TRY(error);
  TRY(build_folder_read(folder, "outputs", packed));
  TRY(text_unpack(packed, outputs, OUTPUT_COUNT));
  bool lacks_builtins = nvrtc_result(outputs) == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
  return lacks_builtins ? error_new("%s", text_string(&outputs[OUTPUT_LOG])) : NULL;
}

Error *nvrtc_call_in_child(Text inputs[INPUT_COUNT], Text outputs[OUTPUT_COUNT]) {
  BuildFolder folder;
  Text packed = {0};
  Error *failure = build_folder_open(&folder);
  if (!failure) {
    failure = exchange(&folder, inputs, &packed, outputs);
    build_folder_close(&folder);
  }
  text_free(&packed);
  if (!failure) return NULL;
  Error *error = error_of_kind(ERROR_UNSUPPORTED, "NVRTC's process failed: %s", failure->message);
  error_free(failure);
  text_free(&outputs[OUTPUT_LOG]);
  return error;
}
