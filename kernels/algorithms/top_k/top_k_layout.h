/* The sizes of top_k's memory, which its plan and its kernel share. */
#pragma once

enum {
  TOP_K_BIN_BITS = 11,

  /* One block ranks this many candidates by comparing each with all. */
  MAX_FINALISTS = 256,

  TOP_K_SHARED_BYTES = 9 * 1024, /* Without the list of candidates. */
  TOP_K_PROGRESS_BYTES = 60 * 1024,
};
