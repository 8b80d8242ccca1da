#include "tests/simt/driver/copies.h"

#include "tests/simt/driver/injection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct QueuedCopy {
  struct QueuedCopy *next;
  const void *from;
  size_t bytes;
  char first_bytes[64];
} QueuedCopy;

static QueuedCopy *queued;

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  MAY_FAIL();
  QueuedCopy *copy = malloc(sizeof *copy);
  if (!copy) return CUDA_ERROR_OUT_OF_MEMORY;
  size_t kept = bytes < sizeof copy->first_bytes ? bytes : sizeof copy->first_bytes;
  *copy = (QueuedCopy){.next = queued, .from = (const void *)from, .bytes = kept};
  memcpy(copy->first_bytes, copy->from, kept);
  queued = copy;
  memcpy((void *)to, copy->from, bytes);
  return CUDA_SUCCESS;
}

/* If a source has been freed, AddressSanitizer reports the memcmp. */
void copies_check_sources(void) {
  for (QueuedCopy *copy = NULL; (copy = queued); free(copy)) {
    queued = copy->next;
    if (memcmp(copy->from, copy->first_bytes, copy->bytes) == 0) continue;
    fprintf(stderr, "SIMT shim: the source of a queued copy was changed\n");
    abort();
  }
}
