// Item types in C++: the scalars and their traits, tuples, and the conversions that a store makes.
#pragma once

#include "prelude/scalars.h"

#if defined(__CUDACC_RTC__)
#define INLINE __device__ __forceinline__
#define OUTLINED __device__ __noinline__
#elif defined(__CUDACC__)
#define INLINE __host__ __device__ __forceinline__
#define OUTLINED __host__ __device__ __noinline__
#else
#define INLINE inline
#define OUTLINED __attribute__((noinline))
#endif

#ifdef __CUDACC__
#define BUILTIN(name) ::name
#else
#define BUILTIN(name) __builtin_##name
#endif

// The C++ type of each row of scalars.h. A type that C++ lacks is a struct that can be made from
// any number, and that converts to the type that it computes as.
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i128 = __int128;
using u128 = unsigned __int128;
using f32 = float;
using f64 = double;

// A float of 16 bits, of which DIGITS are precision. CUDA's own types are in headers that would
// slow every compile. Only numbers convert to it, so CUB's proxies keep their own conversions.
template <int DIGITS> struct Float16 {
  u16 bits;
  Float16() = default;
  template <class From, class = decltype(+From())> INLINE Float16(From from);
  INLINE operator f32() const;
};
using f16 = Float16<11>;
using bf16 = Float16<8>;

// A boolean in memory. A view can put any byte there, whereas C++'s bool allows only 0 and 1.
enum class flag : u8 {};

template <class A, class B> constexpr bool is_same = false;
template <class A> constexpr bool is_same<A, A> = true;

// What scalars.h says of a scalar type. Any other type must be a tuple.
template <class T> struct Traits {
  static_assert(__is_class(T), "the type has no row in prelude/scalars.h");
  static constexpr int CLASS = -1, DIGITS = 0;
  using Computed = T;
};
#define TRAITS(ID, name, size, alignment, class, digits, computes, ...)                            \
  template <> struct Traits<name> {                                                                \
    static_assert(sizeof(name) == size && alignof(name) == alignment);                             \
    static constexpr int CLASS = GPUSH_##class, DIGITS = digits;                                   \
    using Computed = computes;                                                                     \
  };
GPUSH_SCALARS(TRAITS)
#undef TRAITS
template <> struct Traits<flag> : Traits<bool> {};
template <> struct Traits<long> : Traits<i64> {};
template <> struct Traits<unsigned long> : Traits<u64> {};
template <class T> struct Traits<const T> : Traits<T> {};

template <class T> constexpr bool is_tuple = Traits<T>::CLASS < 0;
template <class T> constexpr bool is_boolean = Traits<T>::CLASS == GPUSH_BOOLEAN;
template <class T> constexpr bool is_float = Traits<T>::CLASS == GPUSH_FLOAT;
template <class T>
constexpr bool is_integer = Traits<T>::CLASS == GPUSH_SIGNED || Traits<T>::CLASS == GPUSH_UNSIGNED;
template <class T> constexpr bool is_number = is_integer<T> || is_float<T>;
template <class T> constexpr bool is_signed = Traits<T>::CLASS == GPUSH_SIGNED || is_float<T>;
template <class T> constexpr int digits = Traits<T>::DIGITS;
template <class T> constexpr bool is_wide = digits<T> > 64;
template <class T> using Computed = typename Traits<T>::Computed;

// The range of an integer type.
template <class T> constexpr T highest = T(((T(1) << (digits<T> - 1)) - 1) * 2 + 1);
template <class T> constexpr T lowest = T(is_signed<T> ? ~highest<T> : 0);

template <bool FIRST, class A, class B> struct Choice { using Type = A; };
template <class A, class B> struct Choice<false, A, B> { using Type = B; };
template <bool FIRST, class A, class B> using Either = typename Choice<FIRST, A, B>::Type;

template <class To, class From> INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  BUILTIN(memcpy)(&to, &from, sizeof to);
  return to;
}

template <class T> INLINE T smaller(T a, T b) { return b < a ? b : a; }
template <class T> INLINE T larger(T a, T b) { return a < b ? b : a; }

// The high half of a product.
INLINE u32 multiply_high(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return u32(u64(a) * b >> 32);
#endif
}

INLINE u64 multiply_high(u64 a, u64 b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return u64(u128(a) * b >> 64);
#endif
}

// The type in which a device function holds an item that it has read.
template <class T> using Operand = Either<is_integer<T> && sizeof(T) < 4, i32, T>;

// How a scalar is passed as a kernel argument, where it takes whole words.
struct WideWords {
  u64 low, high;
  INLINE operator u128() const { return u128(high) << 64 | low; }
};
template <class T> using Passed = Either<is_wide<T>, WideWords, u64>;

// The unsigned type in which an integer's arithmetic wraps. It has at least 32 bits.
template <class T> using Unsigned = Either<digits<T> <= 32, u32, Either<is_wide<T>, u128, u64>>;

// gpush generates each tuple type as a flat struct, since nesting would change its padding. Types
// are qualified because the member f16 hides the type of that name.
template <int K> struct Index {};
template <int... K> struct IndexList {};
#define TUPLE_FIELD(T, K)                                                                          \
  ::T f##K;                                                                                        \
  INLINE ::T &at(Index<K>) { return f##K; }

// field_count and field treat a scalar as a tuple of one field.
template <class T> INLINE constexpr int field_count() {
  if constexpr (is_tuple<T>)
    return T::FIELDS;
  else
    return 1;
}

template <int K, class T> INLINE auto &field(T &item) {
  if constexpr (is_tuple<T>)
    return item.at(Index<K>{});
  else
    return item;
}

// Converts a float to an integer type: truncates, clamps to the type's range, and gives 0 for NaN.
// A GPU's conversion instructions clamp to 32 or 64 bits by themselves, and so need no branch.
template <class To, class From> INLINE To saturate(From value) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  constexpr bool IS_F32 = is_same<From, f32>;
  if constexpr (digits<To> <= digits<i32>) {
    i32 whole = IS_F32 ? __float2int_rz(value) : value != value ? 0 : __double2int_rz(value);
    return To(smaller(larger(whole, i32(lowest<To>)), i32(highest<To>)));
  } else if constexpr (digits<To> == digits<i64>) {
    return value != value ? 0 : IS_F32 ? __float2ll_rz(value) : __double2ll_rz(value);
  }
#endif
  if (value != value) return 0;
  if (value <= From(lowest<To>)) return lowest<To>;
  return value >= From(highest<To>) ? highest<To> : To(value);
}

// Converts to f32, choosing the neighbour with an odd mantissa if the value lies between two. That
// neighbour is never halfway between two 16-bit floats, so rounding it again makes no second error.
template <class From> INLINE f32 round_to_odd(From value) {
  f32 nearest = f32(value);
  From back;
  if constexpr (is_float<From>)
    back = nearest;
  else
    back = saturate<From>(nearest);
  u32 bits = bit_cast<u32>(nearest);
  if (back == value || bits & 1) return nearest;
  return bit_cast<f32>((value > back) == (value > 0) ? bits + 1 : bits - 1);
}

// Drops the last `count` bits, rounding to nearest even.
INLINE u32 round_off(u32 bits, int count) {
  return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// The bits of the nearest f16 and bf16. Every NaN becomes 0x7fff, as it does in PTX.
INLINE u16 f16_bits(f32 value) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  if (value != value) return 0x7fff;
  u32 sign = bit_cast<u32>(value) >> 16 & 0x8000;
  f32 size = BUILTIN(fabsf)(value);
  // An f32 near 0.5 has the spacing of the subnormal f16s, so this addition rounds to one of them.
  if (size < 0x1p-14f) return u16(sign | bit_cast<u32>(size + 0.5f) & 0x7ff);
  u32 rebiased = bit_cast<u32>(size) - ((127 - 15) << 23);
  return u16(sign | smaller(round_off(rebiased, 13), 0x7c00u));
#endif
}

INLINE u16 bf16_bits(f32 value) {
#if defined(__CUDACC__) && __CUDA_ARCH__ >= 800
  u16 bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  return u16(value != value ? 0x7fff : round_off(bit_cast<u32>(value), 16));
#endif
}

INLINE f32 f16_value(u16 bits) {
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
  f32 value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  u32 sign = u32(bits & 0x8000) << 16, rest = u32(bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00) return bit_cast<f32>(sign | 0x7f800000 | rest);
  if (bits & 0x7c00) return bit_cast<f32>(sign | (rest + ((127 - 15) << 23)));
  return f32(bits & 0x3ff) * (sign ? -0x1p-24f : 0x1p-24f);
#endif
}

// An integer that f32 cannot hold exactly is infinite as an f16, so it needs no care there.
template <int DIGITS> template <class From, class> INLINE Float16<DIGITS>::Float16(From from) {
  constexpr bool IS_F16 = is_same<Float16, f16>;
  f32 value;
  if constexpr (digits<From> <= digits<f32> || (IS_F16 && is_integer<From>))
    value = f32(from);
  else
    value = round_to_odd(from);
  bits = IS_F16 ? f16_bits(value) : bf16_bits(value);
}

template <int DIGITS> INLINE Float16<DIGITS>::operator f32() const {
  return is_same<Float16, f16> ? f16_value(bits) : bit_cast<f32>(u32(bits) << 16);
}

template <class To, class From> INLINE void convert_scalar(To &to, From from) {
  if constexpr (is_same<From, flag>)
    to = To(from != flag(0));
  else if constexpr (is_boolean<To>)
    to = To(from != 0);
  else if constexpr (is_float<From> && !is_float<To>)
    to = saturate<To>(Computed<From>(from));
  else
    to = To(from);
}

// Converts COUNT fields of `from`, starting at FROM, into those of `to`, starting at TO.
template <int TO, int FROM, int COUNT, class To, class From>
INLINE void convert_fields(To &to, From &from) {
  convert_scalar(field<TO>(to), field<FROM>(from));
  if constexpr (COUNT > 1) convert_fields<TO + 1, FROM + 1, COUNT - 1>(to, from);
}

// The halves of a wide integer. The high one has its sign.
template <class T> INLINE auto high_half(T a) { return Either<is_signed<T>, i64, u64>(a >> 64); }
template <class T> INLINE u64 low_half(T a) { return u64(a); }
INLINE u128 join_halves(u64 high, u64 low) { return u128(high) << 64 | low; }

// Converts between an item with wide fields, `whole`, and one with two fields for each of those,
// `split`. K and S are the next field of each.
template <bool JOINS, int K = 0, int S = 0, class Whole, class Split>
INLINE void convert_halves(Whole &whole, Split &split) {
  auto part = field<K>(whole);
  constexpr bool IS_WIDE = is_wide<decltype(part)>;
  if constexpr (IS_WIDE && JOINS) {
    u64 high, low;
    convert_scalar(high, field<S>(split)), convert_scalar(low, field<S + 1>(split));
    field<K>(whole) = join_halves(high, low);
  } else if constexpr (IS_WIDE) {
    convert_scalar(field<S>(split), high_half(part));
    convert_scalar(field<S + 1>(split), low_half(part));
  } else if constexpr (JOINS) {
    convert_scalar(field<K>(whole), field<S>(split));
  } else {
    convert_scalar(field<S>(split), part);
  }
  if constexpr (K + 1 < field_count<Whole>())
    convert_halves<JOINS, K + 1, S + 1 + IS_WIDE>(whole, split);
}

// Integers wrap; a float going to an integer truncates and saturates; nonzero is true.
template <class To, class From> INLINE To convert(From from) {
  if constexpr (is_same<To, From>) {
    return from;
  } else {
    To to{};
    if constexpr (field_count<To>() < field_count<From>())
      convert_halves<true>(to, from);
    else if constexpr (field_count<To>() > field_count<From>())
      convert_halves<false>(from, to);
    else
      convert_fields<0, 0, field_count<To>()>(to, from);
    return to;
  }
}
