/* The interface of the three compilers. Each turns one self-contained source text into an image,
 * the bytes that get loaded: a CUBIN from NVRTC, and a shared object from nvcc or the host's
 * compiler. */
#pragma once

#include "kernels/expr/program.h"
#include "kernels/support/text.h"

enum { BUILD_SYMBOLS = 2 };

/* The extra inputs for a user's code, which is compiled with CUDA's defaults instead of gpush's
 * options. */
typedef struct UserBuild {
  const char *name;
  const Text *options;  /* A list of strings (text.h). */
  const Text *identity; /* Identifies the options, and the user's files that the build reads. */
  /* For NVRTC: the names of kernels. Their mangled names are appended to the image, each after a
   * zero byte, so that they are cached with it. */
  const char *symbols[BUILD_SYMBOLS];
} UserBuild;

/* The inputs of one compile. */
typedef struct Build {
  Target target;
  int architecture; /* 90 for sm_90. Unused for the host. */
  const char *source;
  const char *cccl;      /* A folder, or NULL for the toolkit's CCCL. */
  const UserBuild *user; /* NULL for gpush's own code. */
  bool splits_compile;   /* As in Program. */
} Build;

typedef struct Compiler {
  /* Appends everything but the source that affects the image: the compiler, options and headers. */
  Error *(*identify)(const Build *build, Text *identity);
  Error *(*compile)(const Build *build, Text *image);
} Compiler;

extern const Compiler host_compiler, nvrtc_compiler, nvcc_compiler;

/* Returns an error unless nvcc, and the C++ compiler that nvcc needs, are installed. */
Error *compiler_check_nvcc(void);
