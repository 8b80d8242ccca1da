// The input of argmin and argmax, in a form that CUB's ArgMin and ArgMax order as gpush does.
#pragma once

#include "algorithms/argmin/candidate.cuh"

// CUB compares with C++'s operators, which do not order tuples and do not skip NaN. So it gets any
// item but an integer in this wrapper, whose operators follow gpush's order.
struct Ordered {
  Item item;
  INLINE bool operator<(Ordered other) const {
    return IS_MIN ? beats(item, other.item) : beats(other.item, item);
  }
  INLINE bool operator>(Ordered other) const { return other < *this; }
  INLINE bool operator==(Ordered other) const { return !(*this < other) && !(other < *this); }
};

struct OrderedInput {
  using Item = Ordered;
  In in;
  INLINE Ordered get(i64 i, Guard &guard) const { return {in.get(i, guard)}; }
};

using ComparedInput = Either<is_integer<Item>, In, OrderedInput>;
using Compared = ComparedInput::Item;
