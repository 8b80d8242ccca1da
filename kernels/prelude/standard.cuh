// Stands in for the C headers, and for <cuda.h>, when NVRTC compiles a user's kernel. It has what
// device code can use of them; NVRTC itself declares the functions. A header NAME.h defines
// GPUSH_WANTS_NAME and includes this file, so that a kernel gets only the names that it asked for.

#if defined(GPUSH_WANTS_stddef) || defined(GPUSH_WANTS_inttypes) || defined(GPUSH_WANTS_stdlib) || \
    defined(GPUSH_WANTS_cuda)
#define GPUSH_WANTS_stdint
#endif

#ifndef GPUSH_HAS_size_t
#define GPUSH_HAS_size_t
namespace std {
using ::size_t, ::ptrdiff_t;
using nullptr_t = decltype(nullptr);
} // namespace std
#endif

// The types are libcu++'s, so that a kernel can include both.
#if defined(GPUSH_WANTS_stdint) && !defined(GPUSH_HAS_stdint)
#define GPUSH_HAS_stdint
#include <cuda/std/cstdint>
#define GPUSH_SIZED(kind)                                                                          \
  ::cuda::std::kind##8_t, ::cuda::std::kind##16_t, ::cuda::std::kind##32_t, ::cuda::std::kind##64_t
#define GPUSH_INTEGERS                                                                             \
  GPUSH_SIZED(int), GPUSH_SIZED(uint), ::cuda::std::intptr_t, ::cuda::std::uintptr_t,              \
      ::cuda::std::intmax_t, ::cuda::std::uintmax_t
using GPUSH_INTEGERS;
namespace std {
using GPUSH_INTEGERS;
}
#endif

#ifdef GPUSH_WANTS_limits
#include <cuda/std/climits>
#endif

// The offsetof of CCCL 2's libcu++ is no constant expression.
#if defined(GPUSH_WANTS_stddef) && _LIBCUDACXX_CUDA_API_VERSION < 3000000
#undef offsetof
#endif
#if defined(GPUSH_WANTS_stddef) && !defined(offsetof)
#define offsetof(type, member) ((::size_t)__INTADDR__(&((type *)0)->member))
#endif

#if defined(GPUSH_WANTS_inttypes) && !defined(PRId64)
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "lld"
#define PRIu64 "llu"
#define PRIx64 "llx"
#endif

#if defined(GPUSH_WANTS_assert) && defined(NDEBUG)
#undef assert
#define assert(...) ((void)0)
#endif

#if defined(GPUSH_WANTS_float) && !defined(GPUSH_HAS_float)
#define GPUSH_HAS_float
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 0x1p-23f
#define FLT_TRUE_MIN 0x1p-149f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 0x1p-52
#define DBL_TRUE_MIN 0x1p-1074
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#endif

#if defined(GPUSH_WANTS_math) && !defined(GPUSH_HAS_math)
#define GPUSH_HAS_math
#ifndef INFINITY
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define MAXFLOAT 0x1.fffffep127f
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
namespace std {
using ::abs, ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atanh, ::cbrt, ::ceil, ::cos, ::cosh,
    ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::floor, ::frexp, ::ilogb, ::isfinite, ::isinf,
    ::isnan, ::ldexp, ::lgamma, ::llrint, ::llround, ::log, ::log10, ::log1p, ::log2, ::logb,
    ::lrint, ::lround, ::modf, ::nearbyint, ::rint, ::round, ::scalbn, ::signbit, ::sin, ::sinh,
    ::sqrt, ::tan, ::tanh, ::tgamma, ::trunc;

// These compute in double unless every argument is a float. NVRTC's own pow(float, int) does not.
__device__ float gpush_promote(float);
template <class T> __device__ double gpush_promote(T);
#define GPUSH_PROMOTING(name)                                                                      \
  template <class... T> __device__ inline auto name(T... x) {                                      \
    using Real = decltype((gpush_promote(x) + ...));                                               \
    return ::name(Real(x)...);                                                                     \
  }
GPUSH_PROMOTING(atan2)
GPUSH_PROMOTING(copysign)
GPUSH_PROMOTING(fdim)
GPUSH_PROMOTING(fma)
GPUSH_PROMOTING(fmax)
GPUSH_PROMOTING(fmin)
GPUSH_PROMOTING(fmod)
GPUSH_PROMOTING(hypot)
GPUSH_PROMOTING(nextafter)
GPUSH_PROMOTING(pow)
GPUSH_PROMOTING(remainder)
} // namespace std
#endif

#if defined(GPUSH_WANTS_stdio) && !defined(GPUSH_HAS_stdio)
#define GPUSH_HAS_stdio
#define EOF (-1)
namespace std {
using ::printf;
}
#endif

// The C library's <stdlib.h> brings these short names along, and kernels rely on that.
#if defined(GPUSH_WANTS_stdlib) && !defined(GPUSH_HAS_stdlib)
#define GPUSH_HAS_stdlib
#define RAND_MAX 2147483647
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using ssize_t = long;
namespace std {
using ::abs, ::labs, ::llabs, ::malloc, ::free;
}
#endif

#if defined(GPUSH_WANTS_string) && !defined(GPUSH_HAS_string)
#define GPUSH_HAS_string
namespace std {
using ::memcpy, ::memset;
}
#endif

// The real <cuda.h> declares host functions, which NVRTC refuses.
#if defined(GPUSH_WANTS_cuda) && !defined(GPUSH_HAS_cuda)
#define GPUSH_HAS_cuda
#define CUDA_VERSION CUDART_VERSION
using cuuint32_t = uint32_t;
using cuuint64_t = uint64_t;
using CUdeviceptr = unsigned long long;
struct alignas(CUDA_VERSION >= 13000 ? 128 : 64) CUtensorMap_st {
  cuuint64_t opaque[16];
};
using CUtensorMap = CUtensorMap_st;
#endif
