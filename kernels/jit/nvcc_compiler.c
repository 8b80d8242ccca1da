/* nvcc, for host code that launches kernels: CUB's and Thrust's algorithms, and users' own. */
#include "kernels/jit/build_folder.h"
#include "kernels/jit/cccl.h"
#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/header_folders.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/nvcc_paths.h"
#include "kernels/jit/toolkit.h"
#include "kernels/support/process.h"

#include <stdio.h>
#include <stdlib.h>

/* -O3 applies to host code, which nvcc does not optimize by default. */
static const char *const common_options[] = {
    "-O3", "-shared",    "-Xcompiler=-fPIC", "-Xlinker=--version-script=exports.map",
    "-o",  "program.so", "program.cu",       NULL};

/* For gpush's own code. Lua fuses no multiply-add, so this code must not either. */
static const char *const own_options[] = {"-std=c++17", "-w", "--fmad=false",
                                          "-Xcompiler=-ffp-contract=off", NULL};

/* The environment variables that affect nvcc: those in its manual, and those that nvcc.profile
 * appends to. */
static const char *const variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",      "CUDAFE_FLAGS", "NVVM_FLAGS",
    "PTXAS_FLAGS",        "INCLUDES",          "SYSTEM_INCLUDES", "LIBRARIES",    NULL};

/* These files are identified separately, because package managers update them separately. */
static const char *const toolkit_parts[] = {"bin/nvcc.profile", "bin/ptxas", "nvvm/bin/cicc",
                                            "include/cuda_runtime_api.h"};

/* Whether the options choose the C++ compiler that nvcc runs. */
static bool names_cxx(const char *options) {
  return options && (strstr(options, "-ccbin") || strstr(options, "--compiler-bindir"));
}

static bool options_name_cxx(const Text *options) {
  FOR_EACH_STRING(option, options) {
    if (names_cxx(option)) return true;
  }
  return false;
}

static bool cxx_is_chosen(const UserBuild *user) {
  if (user && options_name_cxx(user->options)) return true;
  return getenv("NVCC_CCBIN") || names_cxx(getenv("NVCC_PREPEND_FLAGS")) ||
         names_cxx(getenv("NVCC_APPEND_FLAGS"));
}

static Error *find_nvcc(const UserBuild *user, Path *path) {
  const char *what = user ? "host C++" : "CUB";
  Path cxx;
  if (!toolkit_find("bin/nvcc", path))
    return error_of_kind(ERROR_UNSUPPORTED,
                         "%s needs nvcc; install the CUDA Toolkit, or set CUDA_HOME to it", what);
  if (cxx_is_chosen(user) || process_find("g++", &cxx)) return NULL;
  return error_of_kind(ERROR_UNSUPPORTED,
                       "%s needs a C++ compiler for nvcc; install g++, or set NVCC_CCBIN to one",
                       what);
}

Error *compiler_check_nvcc(void) {
  Path nvcc;
  return find_nvcc(NULL, &nvcc);
}

static Error *identify_cxx(Text *identity) {
  const char *chosen = getenv("NVCC_CCBIN");
  Path cxx;
  Text folders = {0};
  identify_cxx_variables(identity);
  header_folders_in_variables(&folders);
  identity->failed |= folders.failed;
  Error *error = cccl_identify_among(&folders, identity);
  text_free(&folders);
  if (error || !process_find(chosen ? chosen : "gcc", &cxx)) return error;
  return identify_compiler(cxx.text, identity);
}

static Error *identify(const Build *build, Text *identity) {
  Path nvcc;
  TRY(find_nvcc(build->user, &nvcc));
  TRY(identify_compiler(nvcc.text, identity));
  TRY(identify_cxx(identity));
  for (int i = 0; i < COUNT_OF(toolkit_parts); i++) toolkit_identify(toolkit_parts[i], identity);
  identify_variables(variables, identity);
  identify_options(common_options, identity);
  if (!build->user) identify_options(own_options, identity);
  text_format(identity, "sm_%d\n", build->architecture);
  return cccl_identify(build->cccl, identity);
}

/* Collects the options that may contain paths: the user's, and those for CCCL. */
static Error *gather_options(const Build *build, const BuildFolder *folder, Text *words) {
  CcclOptions cccl = {0};
  int count = 0;
  if (build->cccl) TRY(cccl_options(build->cccl, &cccl));
  const Text *user_options = build->user ? build->user->options : &(Text){0};
  FOR_EACH_STRING(option, user_options) TRY(nvcc_add_option(folder, option, count++, words));
  for (int i = 0; i < cccl.count; i++)
    TRY(nvcc_add_option(folder, cccl.options[i].text, count++, words));
  return NULL;
}

/* Returns a copy of `failure` in which real paths replace the aliases of nvcc_paths.h. */
static Error *with_real_paths(const BuildFolder *folder, const Error *failure) {
  Text message = {0};
  nvcc_restore_paths(folder, failure->message, &message);
  Error *error =
      error_of_kind(failure->kind, "%s", message.failed ? failure->message : text_string(&message));
  text_free(&message);
  return error;
}

static Error *run_nvcc(const Build *build, const BuildFolder *folder, const Text *options,
                       Text *image) {
  Path nvcc;
  TRY(find_nvcc(build->user, &nvcc));
  Command command = {1, {nvcc.text}};
  command_add_all(&command, common_options);
  if (!build->user) command_add_all(&command, own_options);
  FOR_EACH_STRING(option, options) command_add(&command, option);
  char arch_option[64];
  (void)snprintf(arch_option, sizeof arch_option, "-gencode=arch=compute_%d,code=sm_%d",
                 build->architecture, build->architecture);
  bool for_device = !command_sets_architecture(&command);
  if (for_device) command_add(&command, arch_option);
  Text log = {0};
  Error *failure =
      build_folder_compile(folder, command.words, "program.cu", build->source, &log, image);
  bool is_too_old = for_device && strstr(text_string(&log), "Unsupported gpu architecture");
  text_free(&log);
  if (!failure) return NULL;
  Error *error = is_too_old ? toolkit_too_old(nvcc.text, build->architecture)
                            : with_real_paths(folder, failure);
  error_free(failure);
  return error;
}

static Error *compile(const Build *build, Text *image) {
  BuildFolder folder;
  Text options = {0};
  TRY(build_folder_open(&folder));
  Error *error = gather_options(build, &folder, &options);
  if (!error) error = run_nvcc(build, &folder, &options, image);
  text_free(&options);
  build_folder_close(&folder);
  return error;
}

const Compiler nvcc_compiler = {identify, compile};
