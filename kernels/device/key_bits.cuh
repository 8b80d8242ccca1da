// Maps a key to an unsigned integer, whose order is the keys' default order (`precedes` in
// prelude/operators.cuh). Keys that are equal in that order get the same bits: both zeros do, and
// so do all NaNs, which come last in either direction. A tuple's first field is the most
// significant.
#pragma once

#include "device/vector.cuh"
#include "device/warp.cuh"

// The bytes of a key's fields, without padding.
template <class Key, int K = field_count<Key>() - 1>
constexpr int KEY_BYTES = sizeof(field<K>(*(Key *)nullptr)) + KEY_BYTES<Key, K - 1>;
template <class Key> constexpr int KEY_BYTES<Key, -1> = 0;

template <class Key>
using KeyBits = Either<KEY_BYTES<Key> <= 4, u32, Either<KEY_BYTES<Key> <= 8, u64, u128>>;

// The greatest bits that a key of this type can have.
template <class Key>
constexpr KeyBits<Key> MAX_KEY_BITS = ~KeyBits<Key>(0) >>
                                      8 * (sizeof(KeyBits<Key>) - KEY_BYTES<Key>);

// An integer's bits differ from it in these places.
template <bool DESCENDING, class T>
constexpr KeyBits<T> FLIPPED_BITS = (is_signed<T> ? MAX_KEY_BITS<T> / 2 + 1 : 0) ^
                                    (DESCENDING ? MAX_KEY_BITS<T> : 0);

template <bool DESCENDING, class T> INLINE KeyBits<T> scalar_bits(T value) {
  using Bits = KeyBits<T>;
  if constexpr (is_float<T>) {
    constexpr Bits SIGN = MAX_KEY_BITS<T> / 2 + 1, INFINITE = SIGN - (Bits(1) << (digits<T> - 1));
    Bits stored = bit_cast<Chunk<sizeof(T)>>(value), magnitude = stored & ~SIGN;
    if (magnitude > INFINITE) return MAX_KEY_BITS<T>;
    return (stored >= SIGN) == DESCENDING ? SIGN + magnitude : SIGN - magnitude;
  } else if constexpr (is_boolean<T>) {
    return convert<bool>(value) != DESCENDING;
  } else {
    return (Bits(value) & MAX_KEY_BITS<T>)^FLIPPED_BITS<DESCENDING, T>;
  }
}

// `earlier` has the bits of the fields before field K.
template <bool DESCENDING, int K = 0, class Key>
INLINE KeyBits<Key> key_bits(Key key, KeyBits<Key> earlier = 0) {
  KeyBits<Key> bits = scalar_bits<DESCENDING>(field<K>(key));
  if constexpr (K > 0) bits |= earlier << 8 * sizeof(field<K>(key));
  if constexpr (K + 1 < field_count<Key>())
    return key_bits<DESCENDING, K + 1>(key, bits);
  else
    return bits;
}

// The number of bits up to the highest one that is set.
template <class Bits> INLINE int bit_length(Bits bits) {
  if constexpr (sizeof(Bits) == 16)
    return bits >> 64 ? 64 + bit_length(u64(bits >> 64)) : bit_length(u64(bits));
  else
    return sizeof(Bits) == 8 ? 64 - __clzll(bits) : 32 - __clz(u32(bits));
}

// Byte number `place`, from the least significant.
template <class Bits> INLINE u32 byte_of(Bits bits, int place) {
  if constexpr (sizeof(Bits) == 16)
    return byte_of(u64(place < 8 ? bits : bits >> 64), place & 7);
  else if constexpr (sizeof(Bits) == 8)
    return permute_bytes(u32(bits), u32(bits >> 32), place) & 255;
  else
    return permute_bytes(bits, 0, 0x4440 | place);
}

// The least and the greatest of some keys' bits, of up to 64, in shared or global memory. It starts
// as zeros, which is why the least is kept inverted.
struct BitsRange {
  u64 highest, inverted_lowest;

  // The whole warp calls this. A lane with no key gives the greatest `lowest` and a `highest` of 0.
  template <class Bits> INLINE void add_from_warp(Bits own_lowest, Bits own_highest) {
    BitsRange of_warp = {warp_maximum(own_highest), warp_maximum(Bits(~own_lowest))};
    if (lane_index() == 0) add(of_warp);
  }
  INLINE void add(BitsRange other) {
    atomicMax(&highest, other.highest);
    atomicMax(&inverted_lowest, other.inverted_lowest);
  }
  template <class Bits> INLINE Bits lowest() const { return ~Bits(inverted_lowest); }
};
