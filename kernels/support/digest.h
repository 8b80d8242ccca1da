/* 128-bit hashes (XXH3). They are wide enough that equal digests are taken to mean equal data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Digest {
  uint64_t low, high;
} Digest;

Digest digest_of(const void *bytes, size_t length);

/* A digest of both the data behind `digest` and `bytes`, in that order. */
Digest digest_extend(Digest digest, const void *bytes, size_t length);

static inline bool digest_equal(Digest a, Digest b) { return a.low == b.low && a.high == b.high; }

/* Buffers many small pieces and hashes them together, which is faster than extending a digest with
 * each. Initialize it to {0}. */
typedef struct Digester {
  Digest digest;
  size_t length;
  char pending[1024];
} Digester;

void digester_add(Digester *digester, const void *bytes, size_t length);
Digest digester_finish(const Digester *digester);
