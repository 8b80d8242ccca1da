// Maps the type of a user's function to the codes of its result and parameters, since the driver
// knows only their sizes. This file includes no library header, because NVRTC has none.
#pragma once

#include "prelude/parameter.h"
#include "prelude/scalars.h"

struct CUstream_st;

namespace gpush_user {

template <int kind, int detail = 0> struct Code {
  static constexpr int code = kind + GPUSH_KINDS * detail;
};

// The number of the row of scalars.h with this class and these digits, or -1.
template <GpushClass, int> constexpr int row = -1;
#define GPUSH_ROW(ID, name, size, alignment, class, digits, ...)                                   \
  template <> constexpr int row<GPUSH_##class, digits> = gpush_row_##name;
GPUSH_SCALARS(GPUSH_ROW)
#undef GPUSH_ROW

template <class T>
constexpr int integer = T(-1) < T(1) ? row<GPUSH_SIGNED, 8 * sizeof(T) - 1>
                                     : row<GPUSH_UNSIGNED, 8 * sizeof(T)>;

// The row for each of C++'s arithmetic types, or -1.
template <class T> constexpr int scalar = -1;
template <class T> constexpr int scalar<const T> = scalar<T>;
template <class T> constexpr int scalar<volatile T> = scalar<T>;
template <class T> constexpr int scalar<const volatile T> = scalar<T>;
template <> constexpr int scalar<char> = integer<char>;
template <> constexpr int scalar<signed char> = integer<signed char>;
template <> constexpr int scalar<short> = integer<short>;
template <> constexpr int scalar<int> = integer<int>;
template <> constexpr int scalar<long> = integer<long>;
template <> constexpr int scalar<long long> = integer<long long>;
template <> constexpr int scalar<unsigned char> = integer<unsigned char>;
template <> constexpr int scalar<unsigned short> = integer<unsigned short>;
template <> constexpr int scalar<unsigned> = integer<unsigned>;
template <> constexpr int scalar<unsigned long> = integer<unsigned long>;
template <> constexpr int scalar<unsigned long long> = integer<unsigned long long>;
template <> constexpr int scalar<float> = gpush_row_f32;
template <> constexpr int scalar<double> = gpush_row_f64;
template <> constexpr int scalar<bool> = gpush_row_bool;

// The alignment that a pointer to T needs, which is 1 if T is incomplete.
template <class T, class = void> struct Alignment { static constexpr int bytes = 1; };
template <class T> struct Alignment<T, decltype(void(sizeof(T)))> {
  static constexpr int bytes = alignof(T);
};

template <class T, bool = __is_enum(T)>
struct Value : Code<(scalar<T> < 0 ? GPUSH_OTHER : GPUSH_SCALAR), (scalar<T> < 0 ? 0 : scalar<T>)> {
};
template <class T> struct Value<T, true> : Value<__underlying_type(T)> {};

// These count as scalars only by value. A pointer to one takes any buffer, such as one of pairs.
template <> struct Value<__int128> : Code<GPUSH_SCALAR, gpush_row_i128> {};
template <> struct Value<unsigned __int128> : Code<GPUSH_SCALAR, gpush_row_u128> {};

// The kind of a pointer to a type that is no scalar. prelude/halves.cuh specializes it.
template <class T> constexpr int pointer_kind = GPUSH_OPAQUE_POINTER;

template <class T, bool = (scalar<T> < 0)> struct Pointer : Code<GPUSH_TYPED_POINTER, scalar<T>> {};
template <class T>
struct Pointer<T, true> : Code<pointer_kind<const volatile T>, Alignment<T>::bytes> {};

template <class T> struct Describe : Value<T> {};
template <class T> struct Describe<T *> : Pointer<T> {};
template <class T> struct Describe<const T *> {
  static constexpr int code = Pointer<const T>::code + GPUSH_CONST;
};
template <class R, class... P> struct Describe<R (*)(P...)> : Code<GPUSH_OTHER> {};
template <> struct Describe<void> : Code<GPUSH_VOID> {};
template <> struct Describe<CUstream_st *> : Code<GPUSH_STREAM> {};

template <int... codes> struct Codes {};

template <class F> struct Signature {
  static_assert(sizeof(F) == 0, "the name must be that of a function with fixed parameters");
};
template <class R, class... P> struct Signature<R (*)(P...)> {
  using type = Codes<Describe<R>::code, Describe<P>::code...>;
};
#ifdef __cpp_noexcept_function_type
template <class R, class... P> struct Signature<R (*)(P...) noexcept> : Signature<R (*)(P...)> {};
#endif

// The mangled name of this kernel contains the codes, so gpush reads them without running anything.
template <class Codes> __global__ void encode_in_name() {}

} // namespace gpush_user
