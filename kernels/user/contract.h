/* What a prebuilt kernel asks of its launches: its parameters, and for Triton's kernels
 * the shared memory and the hidden parameters that Triton's own launcher supplies. */
#pragma once

#include "kernels/jit/module.h"
#include "kernels/user/recipe.h"
#include "kernels/user/signature.h"

/* All zeros for a kernel that was built from source. */
typedef struct Contract {
  int shared_bytes;  /* The dynamic shared memory that it needs, if that is known. */
  bool needs_shared; /* It needs some, and how much is not known. */
  int null_count;    /* The null pointers that follow the caller's arguments. */
} Contract;

/* Checks the recipe's parameter types against the driver's sizes, and makes the signature. */
Error *contract_read(const Recipe *recipe, const Module *module, Device *device, void *kernel,
                     UserSignature *signature, Contract *contract);

/* Checks a launch and completes it. `rest` follows the addresses of the caller's arguments. */
Error *contract_apply(const Contract *contract, const char *name, Grid *grid, void **rest);
