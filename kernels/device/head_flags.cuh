// Carries heads from the threads that read segments' offsets to the threads that hold their items.
// A flag is a byte of shared memory, so that setting it needs no atomic.
#pragma once

#include "device/segmented_scan.cuh"

// The flags of one thread's items. `first` is that of its first item, in an array that is aligned
// to 16 bytes.
template <class Own> struct HeadFlags {
  using Flags = Chunk<Own::VECTOR_ITEMS>;
  u8 *first;

  INLINE Flags &of_vector(int v) const { return *(Flags *)(first + v * Own::STRIDE); }
  INLINE void clear() const { FOR_EACH_VECTOR(v, Own) of_vector(v) = {}; }

  INLINE HeadMask<Own> read() const {
    constexpr u32 GATHER = 0x10204080; // Moves the lowest bits of four bytes to the top of a word.
    HeadMask<Own> heads = {};
    FOR_EACH_VECTOR(v, Own) {
      auto flags = Words<Flags>::of(of_vector(v));
#pragma unroll
      for (int w = 0; w < flags.COUNT; w++) heads.add(v, 4 * w, flags.words[w] * GATHER >> 28);
    }
    return heads;
  }
};
