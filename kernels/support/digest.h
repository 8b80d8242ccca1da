/* 128-bit hashes (XXH3). They are wide enough that equal digests are taken to mean equal data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

/* Hashes the buffered pieces, and then `bytes`. */
void digester_flush(Digester *digester, const void *bytes, size_t length);

/* Every call of an algorithm adds about a hundred pieces, so this is inline. */
static inline void digester_add(Digester *digester, const void *bytes, size_t length) {
  if (length > sizeof digester->pending - digester->length) {
    digester_flush(digester, bytes, length);
  } else if (length > 0) {
    memcpy(digester->pending + digester->length, bytes, length);
    digester->length += length;
  }
}

Digest digester_finish(const Digester *digester);
