/* Headers that gpush puts in front of a compiler's own, for users' code. A wrapper hides the user's
 * macros while it includes the real header. For NVRTC, which has no C library, wrappers also stand
 * in for the C headers that kernels use (prelude/standard.cuh). */
#pragma once

#include "kernels/jit/build_folder.h"
#include "kernels/jit/compiler.h"

/* Appends each header's name and text to two lists of strings (text.h). */
Error *wrappers_for_nvrtc(const Build *build, Text *names, Text *texts);

/* Writes the headers into the folder, and appends the option that finds them to `options`. */
Error *wrappers_for_nvcc(const Build *build, const BuildFolder *folder, Text *options);
