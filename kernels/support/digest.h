/* 128-bit fingerprints, wide enough to stand for what they were made from. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Digest {
  uint64_t low, high;
} Digest;

Digest digest_of(const void *bytes, size_t length);

/* The digest of what `digest` stands for, followed by `bytes`. */
Digest digest_extend(Digest digest, const void *bytes, size_t length);

static inline bool digest_equal(Digest a, Digest b) { return a.low == b.low && a.high == b.high; }

/* Gathers many small pieces, so that they are hashed in few goes. Start one as {0}. */
typedef struct Digester {
  Digest digest;
  size_t length;
  char pending[1024];
} Digester;

void digester_add(Digester *digester, const void *bytes, size_t length);
Digest digester_finish(const Digester *digester);
