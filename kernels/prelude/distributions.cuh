// Random items that are not uniform, as pure functions of a seed and a position. Members are in the
// order that kernels/expr/iterator.h gives.
#pragma once

#include "prelude/mathematics.cuh"
#include "prelude/random.cuh"

// The libraries' logarithms and exponentials differ in their last bits. These use only operations
// that IEEE 754 defines exactly, so every back end gives the same items.
namespace portable {

constexpr f64 LOG_2 = 0.6931471805599453, ROOT_2 = 1.4142135623730951;

// For a positive, normal `x`. It sums the series of 2 atanh((m - 1) / (m + 1)) for the mantissa m.
INLINE f64 log(f64 x) {
  i64 exponent = (bit_cast<i64>(x * ROOT_2) >> 52) - 1023;
  f64 mantissa = bit_cast<f64>(bit_cast<u64>(x) - (u64(exponent) << 52));
  f64 ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
#pragma unroll
  for (int k = 21; k > 0; k -= 2) sum = sum * (ratio * ratio) + 2.0 / k;
  return exponent * LOG_2 + sum * ratio;
}

// It clamps `x`, so the result is positive and finite.
INLINE f64 exp(f64 x) {
  x = smaller(larger(x, -700.0), 700.0);
  f64 exponent = lua::floor(x * (1 / LOG_2) + 0.5), rest = x - exponent * LOG_2, sum = 1;
#pragma unroll
  for (int k = 13; k > 0; k--) sum = 1 + sum * rest * (1.0 / k);
  return sum * bit_cast<f64>(u64(i64(exponent) + 1023) << 52);
}

// log(1 + x) / x and (exp(x) - 1) / x. Dividing by the rounded form of x, as Kahan does, keeps them
// accurate near zero.
INLINE f64 log1p_ratio(f64 x) {
  f64 sum = larger(1 + x, 0x1p-1000);
  return sum == 1 ? 1 : log(sum) / (sum - 1);
}
INLINE f64 expm1_ratio(f64 x) {
  f64 power = exp(x);
  return power == 1 ? 1 : (power - 1) / (x < -1 ? x : log(power));
}

} // namespace portable

// The seed of one of an item's several draws. The first draw has the item's own.
INLINE u64 seed_of_draw(u64 seed, u64 draw) { return draw ? random_bits(~seed, draw) : seed; }

// A uniform float from 0 up to but excluding 1.
INLINE f64 random_fraction(u64 seed, u64 draw, i64 position) {
  return f64(random_bits(seed_of_draw(seed, draw), position) >> 11) * 0x1p-53;
}

// The bitwise AND of some uniform items. With no draws, every item is the first uniform one.
template <class T> struct LowEntropy {
  using Item = T;
  Random<T> uniform;
  u64 draws;

  // Unless they span their whole type, integers are joined as distances from `min`. The result then
  // stays in range.
  INLINE T get(i64 i, Guard &guard) const {
    if (draws == 0) return uniform.get(0, guard);
    using Bits = Either<
        sizeof(T) == 1, u8,
        Either<sizeof(T) == 2, u16, Either<sizeof(T) == 4, u32, Either<is_wide<T>, u128, u64>>>>;
    Bits all = Bits(-1), bits = all;
    Bits origin = is_float<T> || Bits(uniform.max - uniform.min) == all ? 0 : Bits(uniform.min);
#pragma unroll 1
    for (u64 draw = 0; draw < draws; draw++) {
      Random<T> stream = uniform;
      stream.seed = seed_of_draw(uniform.seed, draw);
      bits &= Bits(bit_cast<Bits>(stream.get(i, guard)) - origin);
    }
    return bit_cast<T>(Bits(bits + origin));
  }
};

template <class T> struct Bernoulli {
  using Item = T;
  u64 seed;
  f64 probability;
  INLINE T get(i64 i, Guard &) const { return T(random_fraction(seed, 0, i) < probability); }
};

// Marsaglia's polar method: draws points until one lies within the unit circle.
static RARELY_CALLED f64 standard_normal(u64 seed, i64 position) {
  f64 x, square;
  u64 draw = 0;
  do {
    x = 2 * random_fraction(seed, draw++, position) - 1;
    f64 y = 2 * random_fraction(seed, draw++, position) - 1;
    square = x * x + y * y;
  } while (square >= 1 || square == 0);
  return x * lua::sqrt(-2 * portable::log(square) / square);
}

template <class T> struct Normal {
  using Item = T;
  u64 seed;
  f64 mean, stdev;
  INLINE T get(i64 i, Guard &) const {
    f64 value = mean + stdev * standard_normal(seed, i);
    return convert<T>(is_float<T> ? value : lua::floor(value + 0.5));
  }
};

// A rank from 0 to `last`, where rank r has the weight (r + 1)^-exponent.
//
// It inverts the integral of the curve x^-exponent to draw a real x from 1 to last + 2. That gives
// each k = floor(x) the area from k to k + 1, which for small k is too little. So it keeps k with a
// probability in proportion to its weight over that area, and otherwise draws again. The ratio is
// highest at k = 1, and at least two thirds of all draws are kept.
static RARELY_CALLED u64 zipf_rank(u64 seed, i64 position, u64 last, f64 exponent) {
  f64 slope = 1 - exponent;
  auto area_to = [=](f64 log_x) { return log_x * portable::expm1_ratio(slope * log_x); };
  f64 whole = area_to(portable::log(f64(last) + 2)), first = area_to(portable::LOG_2);
  for (u64 draw = 0;; draw += 2) {
    f64 area = whole * random_fraction(seed, draw, position);
    f64 k = larger(lua::floor(portable::exp(area * portable::log1p_ratio(slope * area))), 1.0);
    f64 area_over_weight = k * area_to(portable::log1p_ratio(1 / k) / k);
    if (k == 1 || random_fraction(seed, draw + 1, position) * area_over_weight < first)
      return smaller(saturate<u64>(k - 1), last);
  }
}

template <class T> struct Zipf {
  using Item = T;
  u64 seed;
  Passed<T> min, max;
  f64 exponent;
  INLINE T get(i64 i, Guard &) const {
    auto last = max - min;
    return T(min + zipf_rank(seed, i, u64(smaller<decltype(last)>(last, ~0ull)), exponent));
  }
};
