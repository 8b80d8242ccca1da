/* A user's kernel or host function, ready to run. */
#pragma once

#include "kernels/runtime/engine.h"
#include "kernels/user/recipe.h"
#include "kernels/user/signature.h"

/* Initialize it to {0} and fill in the recipe, which is all that it owns. */
/* An argument or a result: a pointer, or the bytes of a scalar. */
typedef union RoutineValue {
  Word word;
  Wide wide;
} RoutineValue;

typedef struct Routine {
  Recipe recipe;
  UserSignature signature;
  KernelFacts facts;

  /* The cache owns the module and the kernel. They are valid until it is next cleared. */
  Module *module;
  void *kernel;
  uint64_t cache_clears;
  bool was_called;
} Routine;

/* Compiles and loads the routine, unless it is still loaded. Call this before each use. */
Error *routine_prepare(Routine *routine, Engine *engine);

/* `values` has a word for each parameter, with the value in its first bytes. `side` is a side
 * stream, or NULL for the main stream. */
Error *routine_launch(Routine *routine, Engine *engine, Grid grid, Stream *side,
                      RoutineValue *values);
Error *routine_call(Routine *routine, Engine *engine, RoutineValue *values, RoutineValue *result);
