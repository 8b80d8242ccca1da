/* NVRTC, for gpush's kernels and users' kernels. The library is opened on first use, and stays
 * loaded. */
#include "kernels/jit/build_folder.h"
#include "kernels/jit/cccl.h"
#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/nvrtc_process.h"
#include "kernels/jit/toolkit.h"
#include "kernels/jit/wrappers.h"

#define INT128 "--device-int128"

/* The options for gpush's own code. Lua fuses no multiply-add, so this code must not either. */
#define OPTIONS "-std=c++17", "--fmad=false", "--minimal", "-default-device", "-w", INT128

/* From this version on NVRTC has a cache of its own, which would hide the compile times that users
 * measure. */
enum { FIRST_VERSION_WITH_CACHE = 12090 };

static Error *identify(const Build *build, Text *identity) {
  Toolkit toolkit;
  TRY(toolkit_choose(&toolkit));
  identify_file(toolkit.nvrtc.text, identity);
  /* NVRTC reads this variable, though its manual does not say so. */
  identify_variables((const char *[]){"NVRTC_APPEND_FLAGS", NULL}, identity);
  text_format(identity, "sm_%d\n", build->architecture);
  if (!build->user) {
    identify_options((const char *[]){OPTIONS, NULL}, identity);
    return NULL;
  }
  toolkit_identify("include/cuda_runtime_api.h", identity);
  return cccl_identify(build->cccl, identity);
}

/* The architecture is a real one (sm_XX), so that NVRTC makes a CUBIN: a driver cannot load PTX
 * that is newer than itself. `for_device` becomes false if a user's option has set the
 * architecture. */
static void set_options(const Build *build, Command *command, Text *options, bool *for_device) {
  for (int i = 0; i < command->count; i++) text_add_item(options, command->words[i]);
  *for_device = !command_sets_architecture(command);
  if (*for_device)
    text_format(options, "-arch=sm_%d%s%c", build->architecture, architecture_suffix(build), '\0');
}

static Error *describe_own_code(const Build *build, Text *inputs, bool *for_device) {
  Command command = {0};
  command_add_all(&command, (const char *[]){OPTIONS, NULL});
  if (build->splits_compile) command_add(&command, "--split-compile=5");
  set_options(build, &command, &inputs[INPUT_OPTIONS], for_device);
  return NULL;
}

/* Unlike nvcc, NVRTC does not know where the toolkit's headers are. These two headers share a
 * folder, except in the wheels of CUDA 12. */
static void add_toolkit_headers(Text *options) {
  Path runtime = {""}, compiler;
  if (toolkit_find_headers("cuda_runtime.h", &runtime))
    text_format(options, "-I%s%c", runtime.text, '\0');
  if (toolkit_find_headers("crt/host_defines.h", &compiler) &&
      strcmp(compiler.text, runtime.text) != 0)
    text_format(options, "-I%s%c", compiler.text, '\0');
}

static Error *describe_user_code(const Build *build, Text *inputs, bool *for_device) {
  Command command = {1, {INT128}};
  CcclOptions cccl;
  FOR_EACH_STRING(word, build->user->options) command_add(&command, word);
  TRY(cccl_options(build->cccl, &cccl));
  for (int i = 0; i < cccl.count; i++) command_add(&command, cccl.options[i].text);
  set_options(build, &command, &inputs[INPUT_OPTIONS], for_device);
  add_toolkit_headers(&inputs[INPUT_OPTIONS]);
  for (int i = 0; build->user->symbols[0] && i < BUILD_SYMBOLS; i++)
    text_add_item(&inputs[INPUT_EXPRESSIONS], build->user->symbols[i]);
  return wrappers_for_nvrtc(build, &inputs[INPUT_HEADER_NAMES], &inputs[INPUT_HEADER_TEXTS]);
}

static Error *run_nvrtc(const Build *build, Text *inputs, Text *outputs) {
  Toolkit toolkit;
  bool for_device = true;
  TRY(toolkit_choose(&toolkit));
  const char *library = toolkit.nvrtc.text;
  if (toolkit.version >= FIRST_VERSION_WITH_CACHE)
    text_add_item(&inputs[INPUT_OPTIONS], "--no-cache");
  text_add(&inputs[INPUT_LIBRARY], library);
  text_add(&inputs[INPUT_SOURCE], build->source);
  TRY((build->user ? describe_user_code : describe_own_code)(build, inputs, &for_device));
  for (int i = 0; i < INPUT_COUNT; i++) TRY(text_status(&inputs[i]));
  TRY(build->is_in_pool ? nvrtc_call_in_child(inputs, outputs) : nvrtc_call(inputs, outputs));
  nvrtcResult result = nvrtc_result(outputs);
  const char *log = text_string(&outputs[OUTPUT_LOG]);
  if (result == NVRTC_SUCCESS) return NULL;
  if (for_device && result == NVRTC_ERROR_INVALID_OPTION && strstr(log, "--gpu-architecture"))
    return toolkit_too_old(library, build->architecture);
  ErrorKind kind =
      result == NVRTC_ERROR_OUT_OF_MEMORY ? ERROR_NO_RESOURCES : build_log_error_kind(log);
  return error_of_kind(kind, "NVRTC failed (%s):\n%s", text_string(&outputs[OUTPUT_MESSAGE]), log);
}

static Error *compile_gpu(const Build *build, GpuCode *code) {
  Text inputs[INPUT_COUNT] = {0}, outputs[OUTPUT_COUNT] = {0};
  Error *error = run_nvrtc(build, inputs, outputs);
  *code = (GpuCode){.cubin = outputs[OUTPUT_CUBIN],
                    .ptx = outputs[OUTPUT_PTX],
                    .log = outputs[OUTPUT_LOG],
                    .symbols = outputs[OUTPUT_SYMBOLS]};
  text_free(&outputs[OUTPUT_RESULT]);
  text_free(&outputs[OUTPUT_MESSAGE]);
  for (int i = 0; i < INPUT_COUNT; i++) text_free(&inputs[i]);
  return error;
}

static Error *compile(const Build *build, Text *image) {
  GpuCode code = {0};
  Error *error = compile_gpu(build, &code);
  gpu_code_take_cubin(&code, image);
  return error;
}

const Compiler nvrtc_compiler = {identify, compile, compile_gpu};
