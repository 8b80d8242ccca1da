#include "tests/simt/driver/copies.h"

#include "tests/simt/driver/injection.h"
#include "tests/simt/driver/seal.h"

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

static void remember_source(const void *from, size_t bytes) {
  QueuedCopy *copy = malloc(sizeof *copy);
  if (!copy) abort();
  size_t kept = bytes < sizeof copy->first_bytes ? bytes : sizeof copy->first_bytes;
  *copy = (QueuedCopy){.next = queued, .from = from, .bytes = kept};
  memcpy(copy->first_bytes, from, kept);
  queued = copy;
}

/* Later work on the stream may change a source in the device's memory. */
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  MAY_FAIL();
  if (!seal_is_device_memory((void *)from)) remember_source((void *)from, bytes);
  seal_open_all();
  memcpy((void *)to, (void *)from, bytes);
  seal_close_all();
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
