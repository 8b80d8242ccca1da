/* The three compilers. Each turns one self-contained source text into bytes that can be loaded: a
 * CUBIN from NVRTC, a shared object from the others. */
#pragma once

#include "kernels/expr/program.h"
#include "kernels/jit/build_folder.h"

enum { BUILD_SYMBOLS = 2 };

/* What a user's code has besides its source. It is built with CUDA's default options. */
typedef struct UserBuild {
  const char *name;
  const Text *options;  /* Strings, each with its terminator. */
  const Text *identity; /* Of the options, and of the user's files that the build reads. */
  /* For NVRTC: kernels whose mangled names are to end the image, each after a zero byte. */
  const char *symbols[BUILD_SYMBOLS];
} UserBuild;

typedef struct Build {
  Target target;
  int architecture; /* Not for the host. */
  const char *source;
  const char *cccl;      /* NULL for the toolkit's. */
  const UserBuild *user; /* NULL for gpush's own code. */
} Build;

typedef struct Compiler {
  /* Appends all that decides the output besides the source: compiler, options, headers. */
  Error *(*identify)(const Build *build, Text *identity);
  Error *(*compile)(const Build *build, Text *image);
} Compiler;

extern const Compiler host_compiler, nvrtc_compiler, nvcc_compiler;

const Compiler *compiler_for(Target target);

/* NULL if nvcc and the C++ compiler that it needs are there. */
Error *compiler_check_nvcc(void);

/* Runs a compiler in `build_folder`, where it finds `source` under the name `source_name` and the
 * linker script "exports.map", and leaves "program.so". */
Error *compiler_run(const BuildFolder *build_folder, const char *const *command,
                    const char *source_name, const char *source, Text *image);

/* For a GPU that is newer than the compiler. */
Error *compiler_too_old(const char *name, int architecture);
