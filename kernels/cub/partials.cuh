// CUB needs an initial value, and a user's function has no identity value. So without `init`, CUB
// reduces Partials, starting from an empty one.
#pragma once

#include "cub/fold.cuh"

using CubPartial = Partial<CubType<Total>>;

struct Partials {
  using Item = CubPartial;
  In in;
  INLINE CubPartial get(i64 i, Guard &guard) const {
    return {to_cub(convert<Total>(in.get(i, guard))), true};
  }
};

template <class Operator> struct JoinPartials {
  Operator join;
  INLINE CubPartial operator()(CubPartial a, CubPartial b) const {
    return join_partials(join, a, b);
  }
};
