#include "tests/simt/driver/seal.h"

#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <stdlib.h>

/* These are null in a program without AddressSanitizer, where nothing is sealed. */
#pragma weak __asan_poison_memory_region
#pragma weak __asan_unpoison_memory_region

/* Poisoning whole allocations at every launch would take too long. */
enum { SEALED_BYTES = 1024 };

typedef struct Sealed {
  struct Sealed *next;
  void *memory;
  size_t bytes;
} Sealed;

static Sealed *allocations;

static void mark(const Sealed *one, void (*how)(const volatile void *, size_t)) {
  if (how) how(one->memory, one->bytes < SEALED_BYTES ? one->bytes : SEALED_BYTES);
}

void seal_add(void *memory, size_t bytes) {
  Sealed *added = malloc(sizeof *added);
  if (!added) abort();
  *added = (Sealed){allocations, memory, bytes};
  allocations = added;
  mark(added, __asan_poison_memory_region);
}

void seal_remove(void *memory) {
  Sealed **link = &allocations;
  while ((*link)->memory != memory) link = &(*link)->next;
  Sealed *removed = *link;
  *link = removed->next;
  free(removed);
}

bool seal_is_device_memory(const void *address) {
  for (const Sealed *at = allocations; at; at = at->next)
    if ((uintptr_t)address - (uintptr_t)at->memory < at->bytes) return true;
  return false;
}

void seal_open_all(void) {
  for (const Sealed *at = allocations; at; at = at->next) mark(at, __asan_unpoison_memory_region);
}

void seal_close_all(void) {
  for (const Sealed *at = allocations; at; at = at->next) mark(at, __asan_poison_memory_region);
}
