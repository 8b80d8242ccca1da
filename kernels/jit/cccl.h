/* Which CUB, Thrust and libcu++ a build sees: the toolkit's, or those of a folder. */
#pragma once

#include "kernels/support/files.h"

/* The compiler options that put a CCCL first on the include path. */
typedef struct CcclOptions {
  int count;
  Path options[3];
} CcclOptions;

/* Checks that `folder` is a checkout or an installation of CCCL, and makes its path absolute. */
Error *cccl_resolve(const char *folder, Path *resolved);

/* For these two, NULL is the toolkit's. */
Error *cccl_options(const char *folder, CcclOptions *options);
Error *cccl_identify(const char *folder, Text *identity);

/* For the parts of CCCL in other include folders, which take the place of the chosen one's.
 * `folders` holds strings, each with its terminator. */
Error *cccl_identify_among(const Text *folders, Text *identity);
