// Maps the type of a user's function to the codes of its result and parameters. The driver knows
// only their sizes. It includes no library header, since NVRTC has none.
#pragma once

#include "prelude/parameter.h"

struct CUstream_st;

namespace gpush_user {

template <int kind, int detail = 0> struct Is {
  static constexpr int code = kind + GPUSH_KINDS * detail;
};

// A position in the Scalar of kernels/expr/type.h, or -1.
template <class T> constexpr int scalar = -1;
template <class T>
constexpr int integer = (T(-1) < T(1) ? 0 : 4) + (sizeof(T) == 8 ? 3 : sizeof(T) / 2);
template <class T> constexpr int scalar<const T> = scalar<T>;
template <class T> constexpr int scalar<volatile T> = scalar<T>;
template <class T> constexpr int scalar<const volatile T> = scalar<T>;
template <> constexpr int scalar<char> = integer<char>;
template <> constexpr int scalar<signed char> = 0;
template <> constexpr int scalar<short> = 1;
template <> constexpr int scalar<int> = 2;
template <> constexpr int scalar<long> = 3;
template <> constexpr int scalar<long long> = 3;
template <> constexpr int scalar<unsigned char> = 4;
template <> constexpr int scalar<unsigned short> = 5;
template <> constexpr int scalar<unsigned> = 6;
template <> constexpr int scalar<unsigned long> = 7;
template <> constexpr int scalar<unsigned long long> = 7;
template <> constexpr int scalar<float> = 8;
template <> constexpr int scalar<double> = 9;
template <> constexpr int scalar<bool> = 10;

// An incomplete type asks for none.
template <class T, class = void> struct Alignment { static constexpr int bytes = 1; };
template <class T> struct Alignment<T, decltype(void(sizeof(T)))> {
  static constexpr int bytes = alignof(T);
};

template <class T, bool = __is_enum(T)>
struct Value : Is<(scalar<T> < 0 ? GPUSH_OTHER : GPUSH_SCALAR), (scalar<T> < 0 ? 0 : scalar<T>)> {};
template <class T> struct Value<T, true> : Value<__underlying_type(T)> {};

template <class T, bool = (scalar<T> < 0)> struct Pointer : Is<GPUSH_TYPED_POINTER, scalar<T>> {};
template <class T> struct Pointer<T, true> : Is<GPUSH_OPAQUE_POINTER, Alignment<T>::bytes> {};

template <class T> struct Describe : Value<T> {};
template <class T> struct Describe<T *> : Pointer<T> {};
template <class R, class... P> struct Describe<R (*)(P...)> : Is<GPUSH_OTHER> {};
template <> struct Describe<void> : Is<GPUSH_VOID> {};
template <> struct Describe<CUstream_st *> : Is<GPUSH_STREAM> {};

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

// Its mangled name spells the codes out, so they are known without running anything.
template <class Codes> __global__ void spell() {}

} // namespace gpush_user
