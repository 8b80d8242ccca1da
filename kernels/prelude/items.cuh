// Item types in C++: the scalars and their traits, tuples, and the conversions that a store makes.
#pragma once

#include "prelude/scalars.h"

#if defined(__CUDACC_RTC__)
#define INLINE __device__ __forceinline__
#define OUTLINED __device__ __noinline__
#elif defined(__CUDACC__)
#define INLINE __host__ __device__ __forceinline__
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
using f32 = float;
using f64 = double;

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

// gpush generates each tuple type as a flat struct, since nesting would change its padding.
template <int K> struct Index {};
#define TUPLE_FIELD(T, K)                                                                          \
  T f##K;                                                                                          \
  INLINE T &at(Index<K>) { return f##K; }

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
template <class To, class From> INLINE To saturate(From value) {
  if (value != value) return 0;
  if (value <= From(lowest<To>)) return lowest<To>;
  return value >= From(highest<To>) ? highest<To> : To(value);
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

// Integers wrap; a float going to an integer truncates and saturates; nonzero is true.
template <class To, class From> INLINE To convert(From from) {
  if constexpr (is_same<To, From>) {
    return from;
  } else {
    To to{};
    convert_fields<0, 0, field_count<To>()>(to, from);
    return to;
  }
}
