// An item with its position, and the choice between two of them, on every target.
#pragma once

#include "prelude/operators.cuh"

using Item = In::Item;

// Whether `a` is strictly the better item. NaN is worse than any number.
template <class T> INLINE bool beats(T a, T b) { return precedes<IS_MIN != 0>(a, b); }

template <class Position> struct CandidateAt {
  Item item;
  Position position;
};
using Candidate = CandidateAt<i64>;

// Of equal items the earlier wins, so candidates can be joined in any order, and more than once.
struct Better {
  template <class C> INLINE C operator()(C a, C b) const {
    return (b.position < a.position ? !beats(a.item, b.item) : beats(b.item, a.item)) ? b : a;
  }
};

INLINE Candidate candidate_at(const Arguments &arguments, i64 position) {
  return {get(arguments.in, position, guard_for(arguments)), position};
}

INLINE void store_result(const Arguments &arguments, Candidate best) {
  put(arguments.position_out, 0, best.position, guard_for(arguments));
  put(arguments.item_out, 0, best.item, guard_for(arguments));
}
