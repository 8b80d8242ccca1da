/* The three compilers. Each turns one self-contained source text into bytes that can be loaded: a
 * CUBIN from NVRTC, a shared object from the others. */
#pragma once

#include "kernels/expr/program.h"
#include "kernels/support/files.h"

typedef struct Build {
  Target target;
  int architecture; /* Not for the host. */
  const char *source;
} Build;

typedef struct Compiler {
  const char *name;
  /* Appends all that decides the output besides the source: compiler, options, headers. */
  Error *(*identify)(const Build *build, Text *identity);
  Error *(*compile)(const Build *build, Text *image);
} Compiler;

extern const Compiler host_compiler, nvrtc_compiler, nvcc_compiler;

const Compiler *compiler_for(Target target);

/* Finds a file, such as "bin/nvcc", in the CUDA Toolkit: that of $CUDA_HOME or $CUDA_PATH, of the
 * nvcc on PATH, of the build, or /usr/local/cuda. */
bool compiler_find_in_toolkit(const char *name, Path *path);

/* Appends what changes when a file is replaced: its real path, size and time. */
void compiler_identify_file(const char *path, Text *identity);

void compiler_identify_options(const char *const *options, Text *identity);

/* Runs a compiler in a folder of its own, in which it finds `source` under the name `source_name`
 * and the linker script "exports.map", and leaves "program.so". */
Error *compiler_run(const char *const *command, const char *source_name, const char *source,
                    Text *image);
