// Random numbers as pure functions of a seed and a position, so every back end gives the same.
#pragma once

#include "prelude/guard.cuh"

// The output function of SplitMix64 (Steele, Lea and Flood).
INLINE u64 scramble(u64 bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

INLINE u64 random_bits(u64 seed, u64 position) {
  return scramble(scramble(seed) + (position + 1) * 0x9e3779b97f4a7c15);
}

template <class T> struct Random {
  using Item = T;
  u64 seed;
  Passed<T> min, max; // The bounds are f64 for floats.

  INLINE T get(i64 i, Guard &) const {
    u64 bits = random_bits(seed, i);
    if constexpr (is_float<T>)
      return float_between(bits, bit_cast<f64>(min), bit_cast<f64>(max));
    else if constexpr (is_wide<T>)
      return T(min + wide_up_to(bits, max - min));
    else
      return convert<T>(min + integer_below(bits, max - min + 1));
  }

  // A uniform integer below `span`, where a span of 0 means 2^64. It scales a 128-bit fraction,
  // since a 64-bit one would be visibly uneven for spans near 2^64.
  static INLINE u64 integer_below(u64 bits, u64 span) {
    if (span == 0) return bits;
    u64 low = bits * span;
    bool carries = low + span < low && low + multiply_high(scramble(bits), span) < low;
    return multiply_high(bits, span) + carries;
  }

  // A uniform integer from 0 to `last`. It draws as many bits as `last` has, until they fit.
  static INLINE u128 wide_up_to(u64 bits, u128 last) {
    u128 mask = last;
    for (int shift = 1; shift < 128; shift *= 2) mask |= mask >> shift;
    for (u64 draw = 0;; draw += 2) {
      u128 value = join_halves(random_bits(bits, draw), random_bits(bits, draw + 1)) & mask;
      if (value <= last) return value;
    }
  }

  // A uniform float from `low` up to but excluding `high`. It is a weighted mean of the bounds,
  // since high - low could overflow. A value that rounds to `high` is replaced by `low`.
  static INLINE T float_between(u64 bits, f64 low, f64 high) {
    f64 weight = f64(bits >> (64 - digits<T>)) / f64(1ull << digits<T>);
    T value = T(low * (1 - weight) + high * weight);
    return value >= low && value < high ? value : T(low);
  }
};

// A random permutation of the numbers below `length`. A Feistel network permutes all numbers of
// `bits` bits, and is applied again until the result is below `length` (cycle walking). Except for
// tiny lengths, that takes fewer than two applications on average.
template <class T> struct Shuffle {
  using Item = T;
  u64 seed, length, bits;

  INLINE T get(i64 i, Guard &) const {
    u64 place = i;
    do place = permute(place);
    while (place >= length && u64(i) < length);
    return T(place);
  }

  INLINE u64 permute(u64 place) const {
    u64 low_bits = bits / 2, low_mask = (1ull << low_bits) - 1;
    u64 high_mask = (1ull << (bits - low_bits)) - 1, low = place & low_mask,
        high = place >> low_bits;
    for (u64 round = 0; round < 4; round++) {
      low = (low + random_bits(seed, high << 3 | round)) & low_mask;
      high = (high + random_bits(seed, low << 3 | 4 | round)) & high_mask;
    }
    return high << low_bits | low;
  }
};
