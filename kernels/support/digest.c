#include "kernels/support/digest.h"

#include <xxhash.h>

Digest digest_of(const void *bytes, size_t length) {
  XXH128_hash_t hash = XXH3_128bits(bytes, length);
  return (Digest){hash.low64, hash.high64};
}

Digest digest_extend(Digest digest, const void *bytes, size_t length) {
  Digest pair[2] = {digest, digest_of(bytes, length)};
  return digest_of(pair, sizeof pair);
}

Digest digester_finish(const Digester *digester) {
  return digest_extend(digester->digest, digester->pending, digester->length);
}

void digester_flush(Digester *digester, const void *bytes, size_t length) {
  digester->digest = digest_extend(digester_finish(digester), bytes, length);
  digester->length = 0;
}
