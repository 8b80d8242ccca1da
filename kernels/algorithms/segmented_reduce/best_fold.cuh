// The Fold of argmin and argmax with segments. reduce_segments.cuh describes its members.
#pragma once

#include "algorithms/argmin/candidate.cuh"
#include "prelude/partial.cuh"
#include "prelude/segments.cuh"

struct Fold {
  using Total = Candidate;
  using Subtotal = CandidateAt<i32>;
  static constexpr bool CAN_FAULT = false, IS_COMMUTATIVE = true;
  const Arguments &arguments;

  template <class C> INLINE C operator()(C earlier, C later) const {
    return beats(later.item, earlier.item) ? later : earlier;
  }
  INLINE Better in_any_order() const { return {}; }
  template <class T> INLINE Subtotal subtotal(T item, int offset) const {
    return {convert<Item>(item), offset};
  }
  INLINE Total widen(Subtotal best, i64 first) const { return {best.item, first + best.position}; }

  INLINE void store(i64 number, Segment segment, Partial<Total> best) const {
    Guard guard = guard_for(arguments);
    put(arguments.position_out, number,
        best.exists ? lua::subtract(best.total.position, segment.start) : -1, guard);
    put(arguments.item_out, number, best.exists ? best.total.item : Item{}, guard);
  }
};
