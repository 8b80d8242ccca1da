/* The GPU that the shim imitates, chosen by GPUSH_SIMT_ARCH. */
#pragma once

enum { MAX_BLOCK_THREADS = 1024 };

typedef struct Model {
  const char *name;
  int major, minor;
  int threads_per_sm, shared_per_block, shared_per_sm;
} Model;

/* NULL if the variable names no known architecture. */
const Model *model_chosen(void);
