/* nvcc, for host code that launches kernels: CUB's and Thrust's algorithms, and users' own. */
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

/* -O3 is for the host's code, which nvcc would leave unoptimised. */
static const char *const common_options[] = {
    "-O3", "-shared",    "-Xcompiler=-fPIC", "-Xlinker=--version-script=exports.map",
    "-o",  "program.so", "program.cu",       NULL};

static const char *const own_options[] = {"-std=c++17", "-w", "--fmad=false",
                                          "-Xcompiler=-ffp-contract=off", NULL};

/* Those of its manual, and those that its nvcc.profile extends. */
static const char *const variables[] = {
    "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",      "CUDAFE_FLAGS", "NVVM_FLAGS",
    "PTXAS_FLAGS",        "INCLUDES",          "SYSTEM_INCLUDES", "LIBRARIES",    NULL};

/* Package managers update these one by one. */
static const char *const toolkit_parts[] = {"bin/nvcc.profile", "bin/ptxas", "nvvm/bin/cicc",
                                            "include/cuda_runtime_api.h"};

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

/* The options that may hold paths. */
static Error *gather_options(const Build *build, const BuildFolder *build_folder, Text *words) {
  CcclOptions cccl = {0};
  int count = 0;
  if (build->cccl) TRY(cccl_options(build->cccl, &cccl));
  const Text *users = build->user ? build->user->options : &(Text){0};
  FOR_EACH_STRING(option, users) TRY(nvcc_add_option(build_folder, option, count++, words));
  for (int i = 0; i < cccl.count; i++)
    TRY(nvcc_add_option(build_folder, cccl.options[i].text, count++, words));
  return NULL;
}

/* `architecture` is 0 if a user's option chose it. */
static Error *explain_failure(const BuildFolder *build_folder, const char *nvcc, int architecture,
                              const char *log) {
  if (architecture && strstr(log, "Unsupported gpu architecture"))
    return compiler_too_old(nvcc, architecture);
  Text restored = {0};
  nvcc_restore_paths(build_folder, log, &restored);
  Error *error = error_new("%s", restored.failed ? log : text_string(&restored));
  text_free(&restored);
  return error;
}

static Error *run(const Build *build, const BuildFolder *build_folder, const Text *options,
                  Text *image) {
  Path nvcc;
  TRY(find_nvcc(build->user, &nvcc));
  Command command = {1, {nvcc.text}};
  command_add_all(&command, common_options);
  if (!build->user) command_add_all(&command, own_options);
  FOR_EACH_STRING(option, options) command_add(&command, option);
  char machine[64];
  (void)snprintf(machine, sizeof machine, "-gencode=arch=compute_%d,code=sm_%d",
                 build->architecture, build->architecture);
  bool for_device = !command_names_machine(&command);
  if (for_device) command_add(&command, machine);
  Error *failure = compiler_run(build_folder, command.words, "program.cu", build->source, image);
  if (!failure) return NULL;
  Error *error = explain_failure(build_folder, nvcc.text, for_device ? build->architecture : 0,
                                 failure->message);
  error_free(failure);
  return error;
}

static Error *compile(const Build *build, Text *image) {
  BuildFolder build_folder;
  Text options = {0};
  TRY(build_folder_open(&build_folder));
  Error *error = gather_options(build, &build_folder, &options);
  if (!error) error = run(build, &build_folder, &options, image);
  text_free(&options);
  build_folder_close(&build_folder);
  return error;
}

const Compiler nvcc_compiler = {identify, compile};
