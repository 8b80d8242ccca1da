/* Chooses one CUDA Toolkit, and finds its files. NVRTC, nvcc and the headers all come from that
 * toolkit. It may be laid out as NVIDIA's packages, conda or pip's wheels install it. */
#pragma once

#include "kernels/support/files.h"

typedef struct Toolkit {
  Path root;
  const char *place; /* Where it was found, such as "CUDA_HOME". */
  Path nvrtc;        /* The library. Empty if the toolkit lacks it. */
  int version;       /* NVRTC's: 12040 for 12.4. */
} Toolkit;

/* Takes the toolkit that $CUDA_HOME or $CUDA_PATH names, or else the first usable one in the usual
 * places. Fails if there is none, or if it lacks NVRTC or is too old. */
Error *toolkit_choose(Toolkit *toolkit);

/* Finds a file of the chosen toolkit, such as "bin/nvcc". */
bool toolkit_find(const char *name, Path *path);

/* Finds the toolkit's include folder that has this header. */
bool toolkit_find_headers(const char *header, Path *folder);

/* Finds the folder of the toolkit's libraries. */
bool toolkit_find_libraries(Path *folder);

/* Opens a shared library: the copy that the process has loaded, else the toolkit's, else one in the
 * loader's folders. Returns NULL if there is none. */
void *toolkit_open_library(const char *name);

/* Appends the identity (identity.h) of a file of the toolkit, if the file exists. */
void toolkit_identify(const char *name, Text *identity);

/* Fails if a driver for this version of CUDA cannot load the code that the toolkit makes. */
Error *toolkit_check_driver(int driver_cuda);

/* The error for a GPU that is newer than the toolkit's compiler. */
Error *toolkit_too_old(const char *compiler, int architecture);
