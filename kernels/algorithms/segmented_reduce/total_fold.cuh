// The Fold of reduce with segments, on every target. reduce_segments.cuh describes its members.
#pragma once

#include "prelude/fold.cuh"
#include "prelude/segments.cuh"

struct Fold {
  using Total = ::Total;
  using Subtotal = Either<HAS_NARROW_SUBTOTALS, i32, Total>;
  static constexpr bool CAN_FAULT = Join::CAN_FAULT, IS_COMMUTATIVE = !HAS_FUNCTION;
  const Arguments &arguments;

  template <class T> INLINE T operator()(T a, T b) const {
    return convert<T>(call(function_or<DefaultJoin>(arguments), guard_for(arguments), a, b));
  }
  INLINE Fold in_any_order() const { return *this; }
  template <class Item> INLINE Subtotal subtotal(Item item, int) const {
    return convert<Subtotal>(item);
  }
  INLINE Total widen(Subtotal subtotal, i64) const { return convert<Total>(subtotal); }

  INLINE void store(i64 number, Segment segment, Partial<Total> total) const {
    Partial<Total> result = join_partials(*this, initial(arguments), total);
    // Where offsets are bad, a segment that has items may get no total. That fault is another.
    if (!result.exists && segment.start == segment.end)
      guard_for(arguments).fail(FAULT_SHORT_SEGMENT, number);
    put(arguments.out, number, result.total, guard_for(arguments));
  }
};
