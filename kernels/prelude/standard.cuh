// Stands in for <stdint.h>, <cstdint>, <stddef.h> and <cstddef> in users' kernels. The types are
// libcu++'s, so that a kernel can include both.
#ifndef GPUSH_STANDARD_HEADER
#define GPUSH_STANDARD_HEADER

#include <cuda/std/cstdint>

#define GPUSH_STANDARD_TYPES                                                                       \
  ::cuda::std::int8_t, ::cuda::std::int16_t, ::cuda::std::int32_t, ::cuda::std::int64_t,           \
      ::cuda::std::uint8_t, ::cuda::std::uint16_t, ::cuda::std::uint32_t, ::cuda::std::uint64_t,   \
      ::cuda::std::intptr_t, ::cuda::std::uintptr_t

using GPUSH_STANDARD_TYPES;

namespace std {
using GPUSH_STANDARD_TYPES, ::size_t, ::ptrdiff_t;
}

#endif
