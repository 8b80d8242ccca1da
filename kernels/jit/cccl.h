/* Chooses a build's CCCL (CUB, Thrust and libcu++): the toolkit's, or one in a folder. */
#pragma once

#include "kernels/support/files.h"

/* The compiler options that put a CCCL first on the include path. */
typedef struct CcclOptions {
  int count;
  Path options[3];
} CcclOptions;

/* Checks that `folder` is a checkout or an installation of CCCL, and makes its path absolute. */
Error *cccl_resolve(const char *folder, Path *resolved);

/* These give a CCCL's options, and append its identity (identity.h). A NULL `folder` means the
 * toolkit's CCCL. */
Error *cccl_options(const char *folder, CcclOptions *options);
Error *cccl_identify(const char *folder, Text *identity);

/* Gives the include folder of a CCCL's CUB and its CUB_VERSION: empty and 0 if unknown. */
Error *cccl_describe(const char *folder, Path *cub, int *version);

/* Fails if the CCCL is missing, or too old for gpush's calls of CUB. */
Error *cccl_check_for_cub(const char *folder);

/* Whether this is the include folder of one of CCCL's libraries. */
bool folder_has_cccl(const char *folder);

/* Appends the identity of any CCCL library in `folders`, a list of include folders (text.h). Such a
 * library takes precedence over the chosen CCCL. */
Error *cccl_identify_among(const Text *folders, Text *identity);
