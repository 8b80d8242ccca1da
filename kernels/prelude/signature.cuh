// Maps the type of a user's function to the codes of its result and parameters, since the driver
// knows only their sizes. Every type gets a code, and none is a compile error. This file includes
// no library header, because NVRTC has none.
#pragma once

#include "prelude/members.cuh"
#include "prelude/parameter.h"
#include "prelude/scalars.h"

struct CUstream_st;
struct CUtensorMap_st;

namespace gpush_user {

template <int... codes> struct Codes {};
template <GpushKind kind, int detail = 0, int... rest> struct Code {
  using type = Codes<kind + GPUSH_KINDS * detail, rest...>;
};

template <class... Lists> struct Join;
template <class List> struct Join<List> { using type = List; };
template <int... front, int... back, class... Rest>
struct Join<Codes<front...>, Codes<back...>, Rest...> : Join<Codes<front..., back...>, Rest...> {};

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

template <class T> struct Describe;

// dim3 has constructors, so its members cannot be found.
template <> struct LayoutOf<dim3> {
  using type = Members<Member<unsigned, 0>, Member<unsigned, 4>, Member<unsigned, 8>>;
};

template <class T, class Layout> struct Composite : Code<GPUSH_BYTES, sizeof(T)> {};
template <class T, class... Field, int... offset>
struct Composite<T, Members<Member<Field, offset>...>>
    : Join<typename Code<GPUSH_STRUCT, sizeof...(Field), sizeof(T)>::type,
           typename Join<Codes<offset>, typename Describe<Field>::type>::type...> {};

template <class T, bool = (scalar<T> < 0), bool = __is_enum(T)>
struct Value : Code<GPUSH_SCALAR, scalar<T>> {};
template <class T> struct Value<T, true, true> : Describe<__underlying_type(T)> {};
template <class T> struct Value<T, true, false> : Composite<T, typename LayoutOf<T>::type> {};

// The kind of a pointer to a type that is no scalar. prelude/halves.cuh specializes it.
template <class T> constexpr GpushKind gpush_pointer_kind = GPUSH_OPAQUE_POINTER;

template <class T> constexpr bool is_const = false;
template <class T> constexpr bool is_const<const T> = true;

// Only a function's type ignores `const`.
template <class T, bool = is_const<const T>> struct Pointer : Code<GPUSH_BYTES, sizeof(T *)> {};
template <class T> struct Pointer<T, true> {
  static constexpr int code =
      scalar<T> < 0 ? gpush_pointer_kind<const volatile T> + GPUSH_KINDS * Alignment<T>::bytes
                    : GPUSH_TYPED_POINTER + GPUSH_KINDS * scalar<T>;
  using type = Codes<code + (is_const<T> ? GPUSH_CONST : 0)>;
};

// Describes types that are known by name. prelude/halves.cuh specializes it too.
template <class T> struct gpush_known : Value<T> {};
template <int row> using gpush_scalar = Code<GPUSH_SCALAR, row>;
template <int row>
using gpush_half_pair = Code<GPUSH_STRUCT, 2, 4, 0, GPUSH_SCALAR + GPUSH_KINDS * row, 2,
                             GPUSH_SCALAR + GPUSH_KINDS * row>;
template <> struct gpush_known<void> : Code<GPUSH_VOID> {};
template <> struct gpush_known<CUtensorMap_st> : Code<GPUSH_TENSOR_MAP> {};

// These count as scalars only by value. A pointer to one takes any buffer, such as one of pairs.
template <> struct gpush_known<__int128> : gpush_scalar<gpush_row_i128> {};
template <> struct gpush_known<unsigned __int128> : gpush_scalar<gpush_row_u128> {};

template <class T> struct Describe : gpush_known<T> {};
template <class T> struct Describe<T *> : Pointer<T> {};
template <class T> struct Describe<T *__restrict__> : Pointer<T> {};
template <> struct Describe<CUstream_st *> : Code<GPUSH_STREAM> {};
template <class T, decltype(sizeof 0) count>
struct Describe<T[count]>
    : Join<typename Code<GPUSH_ARRAY, count>::type, typename Describe<T>::type> {};

// A kernel gets a reference as an address on the device.
template <class T> struct Describe<T &> : Describe<T *> {};

// Only a kernel's codes are read from here. prelude/native.cuh lists those of a native function.
template <class F> struct Signature {
  static_assert(sizeof(F) == 0, "the name must be that of a function with fixed parameters");
};
template <class R, class... P> struct Signature<R (*)(P...)> {
  using type = typename Join<Codes<GPUSH_VOID>, typename Describe<P>::type...>::type;
};
#ifdef __cpp_noexcept_function_type
template <class R, class... P> struct Signature<R (*)(P...) noexcept> : Signature<R (*)(P...)> {};
#endif

// The mangled name of this kernel contains the codes, so gpush reads them without running anything.
template <class Codes> __global__ void encode_in_name() {}

} // namespace gpush_user
