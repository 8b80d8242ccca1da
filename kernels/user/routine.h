/* A user's kernel or host function, ready to run. */
#pragma once

#include "kernels/backend/occupancy.h"
#include "kernels/runtime/engine.h"
#include "kernels/user/contract.h"
#include "kernels/user/launch_rules.h"

/* The arguments of one call. It is large, so leave it uninitialized. */
typedef struct RoutineArguments {
  void *addresses[MAX_PARAMETERS]; /* Of each argument, in `bytes`. */
  _Alignas(GPUSH_MAX_ALIGNMENT) char bytes[GPUSH_MAX_BYTES + MAX_PARAMETERS * GPUSH_MAX_ALIGNMENT];
} RoutineArguments;

/* Initialize it to {0} and fill in the recipe, which is all that it owns. */
typedef struct Routine {
  Recipe recipe;
  UserSignature signature;
  Contract contract;
  KernelFacts facts;
  Demands demands;

  /* The cache owns the module and the kernel. They are valid until it is next cleared. */
  Module *module;
  void *kernel;
  uint64_t cache_clears;
  bool was_called;
} Routine;

static inline const char *routine_name(const Routine *routine) {
  return text_string(&routine->recipe.name);
}

/* Compiles and loads the routine, unless it is still loaded. Call this before each use. */
Error *routine_prepare(Routine *routine, Engine *engine);

/* Sets the addresses, at which the caller then stores the arguments. */
Error *routine_place_arguments(const Routine *routine, RoutineArguments *arguments);

/* Checks a launch without making it. routine_launch makes this check too. */
Error *routine_check_launch(const Routine *routine, Device *device, Grid grid);

/* `side` is a side stream, or NULL for the main stream. */
Error *routine_launch(Routine *routine, Engine *engine, Grid grid, Stream *side,
                      RoutineArguments *arguments);

/* The theoretical occupancy of a launch. Only the grid's block and shared memory matter. */
Error *routine_occupancy(const Routine *routine, const DeviceInfo *info, Grid grid,
                         Occupancy *occupancy);

/* Calls a host function. A scalar result is stored at `result`, which has room for any scalar. */
Error *routine_call(Routine *routine, Engine *engine, RoutineArguments *arguments, void *result);
