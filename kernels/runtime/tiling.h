/* How a kernel cuts its items into tiles: see Share in kernels/device/thread_tile.cuh. */
#pragma once

#include "kernels/backend/device.h"
#include "kernels/expr/program.h"

typedef struct Tiling {
  int threads;
  int run;  /* Neighbouring items that a thread moves at once. */
  int runs; /* A thread's runs in one tile. */
} Tiling;

/* Gives each thread about `thread_bytes` of the iterators, a list that ends with NULL. Runs are as
 * long as lets the widest access be 16 bytes. */
Tiling tiling_choose(int threads, int thread_bytes, const Iterator *const *iterators);

/* Whether large tiles would still give every SM its share of the input. */
bool tiling_is_large(const DeviceInfo *info, const Iterator *in);

static inline int tiling_items(Tiling tiling) { return tiling.threads * tiling.runs * tiling.run; }

/* At least one, so that a launch over no items still writes its result. */
int64_t tiling_count(Tiling tiling, int64_t length);

/* Declares THREADS, RUN and RUNS. */
void tiling_declare(Tiling tiling, Program *program);
