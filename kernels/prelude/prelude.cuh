// Everything that generated code relies on. The same text is compiled by NVRTC, by nvcc and by the
// host's compiler, and includes no system header.
#pragma once

#include "prelude/arithmetic.cuh"
#include "prelude/distributions.cuh"
#include "prelude/division.cuh"
#include "prelude/iterators.cuh"
#include "prelude/mathematics.cuh"
#include "prelude/ranges.cuh"
