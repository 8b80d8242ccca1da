/* A user's kernel or host function, ready to run. */
#pragma once

#include "kernels/runtime/engine.h"
#include "kernels/user/recipe.h"
#include "kernels/user/signature.h"

/* Start one as {0}, and fill in its recipe. It owns nothing else. */
typedef struct Routine {
  Recipe recipe;
  UserSignature signature;
  KernelFacts facts;

  /* These belong to the cache, and are valid until that is next cleared. */
  Module *module;
  void *kernel;
  uint64_t cache_clears;
  bool has_run;
} Routine;

/* Compiles and loads it, unless that is done and still valid. Must precede each use. */
Error *routine_prepare(Routine *routine, Engine *engine);

/* `values` has a word for each parameter, with the value in its first bytes. `side` may be NULL. */
Error *routine_launch(Routine *routine, Engine *engine, Grid grid, Stream *side, Word *values);
Error *routine_call(Routine *routine, Engine *engine, Word *values, Word *result);
