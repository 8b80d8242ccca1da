/* The program that nvrtc_process.c starts. It is built apart from the library, which embeds it. It
 * reads the packed inputs of nvrtc_call from the file of its first argument, and writes the packed
 * outputs to that of its second. */
#include "kernels/jit/nvrtc_call.h"
#include "kernels/support/atomic_file.h"

#include <stdlib.h>
#include <unistd.h>

/* The program starts in a build folder, which stays its TMPDIR. */
static Error *run(const char *input_path, const char *output_path) {
  Text request = {0}, reply = {0}, inputs[INPUT_COUNT] = {0}, outputs[OUTPUT_COUNT] = {0};
  Path here;
  TRY(file_read(input_path, &request));
  TRY(text_unpack(&request, inputs, INPUT_COUNT));
  const char *folder = text_string(&inputs[INPUT_FOLDER]);
  if (!realpath(".", here.text) || setenv("TMPDIR", here.text, true) != 0 || chdir(folder) != 0)
    return file_error("enter", folder);
  TRY(nvrtc_call(inputs, outputs));
  TRY(text_pack(outputs, OUTPUT_COUNT, &reply));
  return atomic_file_replace(output_path, reply.data, reply.length);
}

/* _exit saves the time of NVRTC's destructors. */
int main(int count, char **arguments) {
  _exit(count != 3 || run(arguments[1], arguments[2]) ? EXIT_FAILURE : EXIT_SUCCESS);
}
