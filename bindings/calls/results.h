/* Turns a job that has run into the Lua results that its algorithm's row lists. */
#pragma once

#include "kernels/runtime/job.h"

#include <lua.h>

/* Where an operand is on the Lua stack. */
typedef struct OperandPlace {
  int index;        /* 0 if it is not given. */
  const char *what; /* What errors call it. */
  bool is_new;      /* It is an output that the binding allocated. */
} OperandPlace;

/* Call this before the job runs. A counted result is a slice of its output, and an iterator of
 * HANDLE_MAX_NODES cannot be sliced. This raises that error while nothing has been written. */
void check_results(lua_State *L, const Job *job, const OperandPlace *places);

/* Returns the number of results. */
int push_results(lua_State *L, const Job *job, const OperandPlace *places);
