/* The __constant__ and __device__ variables of a user's kernel. */
#pragma once

#include "kernels/user/routine.h"

/* A variable lasts as long as the routine's module: until the cache is cleared. */
typedef struct Variable {
  void *address;
  int64_t bytes;
  bool is_constant;
} Variable;

/* `name` is as C++ has it. Namespaces may be left out, if only one variable then fits. The routine
 * must be prepared. This may wait for the device. */
Error *variable_find(const Routine *routine, Device *device, const char *name, Variable *variable);
