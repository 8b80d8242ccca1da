/* nvcc, for host code that launches kernels: CUB's and Thrust's algorithms, and users' own. */
#include "kernels/jit/cccl.h"
#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"

#include <stdio.h>

/* -O3 is for the host's code, which nvcc would leave unoptimised. */
static const char *const common_options[] = {
    "-O3", "-shared",    "-Xcompiler=-fPIC", "-Xlinker=--version-script=exports.map",
    "-o",  "program.so", "program.cu",       NULL};

static const char *const own_options[] = {"-std=c++17", "-w", "--fmad=false",
                                          "-Xcompiler=-ffp-contract=off", NULL};

static Error *find_nvcc(const Build *build, Path *path) {
  if (compiler_find_in_toolkit("bin/nvcc", path)) return NULL;
  return error_of_kind(ERROR_UNSUPPORTED,
                       "%s needs nvcc; install the CUDA Toolkit, or set CUDA_HOME to it",
                       build->user ? "host C++" : "CUB");
}

static Error *identify(const Build *build, Text *identity) {
  Path nvcc;
  TRY(find_nvcc(build, &nvcc));
  compiler_identify_file(nvcc.text, identity);
  compiler_identify_options(common_options, identity);
  if (!build->user) compiler_identify_options(own_options, identity);
  text_format(identity, "sm_%d\n", build->architecture);
  return cccl_identify(build->cccl, identity);
}

static Error *compile(const Build *build, Text *image) {
  Path nvcc;
  CcclOptions cccl = {0};
  TRY(find_nvcc(build, &nvcc));
  if (build->cccl) TRY(cccl_options(build->cccl, &cccl));
  Command command = {1, {nvcc.text}};
  command_add_all(&command, common_options);
  if (build->user)
    FOR_EACH_STRING(option, build->user->options) command_add(&command, option);
  else
    command_add_all(&command, own_options);
  for (int i = 0; i < cccl.count; i++) command_add(&command, cccl.options[i].text);
  char machine[64];
  (void)snprintf(machine, sizeof machine, "-gencode=arch=compute_%d,code=sm_%d",
                 build->architecture, build->architecture);
  if (!command_names_machine(&command)) command_add(&command, machine);
  return compiler_run(command.words, "program.cu", build->source, image);
}

const Compiler nvcc_compiler = {"nvcc", identify, compile};
