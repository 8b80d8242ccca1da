// Finds an item's bin among even bins, on the host and on a GPU. `A` is the program's Arguments: a
// program has only the members that its own kind of bins needs.
#pragma once

constexpr u32 NO_BIN = ~0u;

// offset * bins / (max - min), rounded down. even_bins.c gives that ratio as a whole part and a
// binary fraction, which is twice as wide as the offset. So the result is exact, with no division.
template <class A> INLINE u32 scale_offset(const A &arguments, u32 offset) {
  u64 fraction = arguments.fraction_high;
  u64 product = u64(offset) * u32(fraction >> 32) + multiply_high(offset, u32(fraction));
  return offset * u32(arguments.whole) + u32(product >> 32);
}

template <class A> INLINE u32 scale_offset(const A &arguments, u64 offset) {
  u64 high = arguments.fraction_high, low = arguments.fraction_low;
  u64 middle = offset * high, carry = middle + multiply_high(offset, low) < middle;
  return u32(offset) * u32(arguments.whole) + u32(multiply_high(offset, high) + carry);
}

// An item below `min` wraps around to an offset that is too large.
template <class A, class T> INLINE u32 integer_bin(const A &arguments, T item) {
  using Offset = Either<IS_NARROW != 0, u32, u64>;
  Offset offset = Offset(item) - Offset(arguments.min);
  u32 bin = IS_UNIT ? u32(offset) : scale_offset(arguments, offset);
  return offset <= Offset(arguments.last_offset) ? bin : NO_BIN;
}

// Rounding can take an item just under `max` past the last bin.
template <class A, class T> INLINE u32 float_bin(const A &arguments, T item) {
  T min = T(arguments.min), max = T(arguments.max);
  u32 bin = saturate<i32>((item - min) * T(arguments.scale));
  return item >= min && item < max ? smaller(bin, u32(arguments.bins - 1)) : NO_BIN;
}

template <class A, class T> INLINE u32 even_bin(const A &arguments, T item) {
  if constexpr (is_float<T>)
    return float_bin(arguments, convert<Computed<T>>(item));
  else
    return integer_bin(arguments, convert<Either<is_boolean<T>, u32, T>>(item));
}
