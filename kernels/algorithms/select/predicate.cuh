// The choice of items by the program's predicate `keep`, for select and partition.
#pragma once

#include "algorithms/select/compact.cuh"

// A byte has only 256 values, so a costly predicate on bytes is called once for each value, and the
// items look up its answers. That also leaves only one copy of the predicate to compile.
template <class Predicate, class Byte>
INLINE KeepMasks<Own> choose_from_table(const Predicate &predicate, Own own,
                                        const ThreadItems<Byte, Own> &items, Guard guard) {
  u8 *answers = shared().header.byte_answers;
#pragma unroll 1
  for (int byte = threadIdx.x; byte < 256; byte += THREADS)
    answers[byte] = holds(predicate, guard, bit_cast<Byte>(u8(byte)));
  __syncthreads();
  KeepMasks<Own> keep = {};
  FOR_EACH_ITEM(v, k, Own) keep.masks[v] += answers[items.vectors[v].bits(k)] << k;
  return without_padding(own, keep);
}

// The fast path, which the whole block calls. Every captured divisor of the predicate must have a
// reciprocal.
template <class Predicate, class T>
INLINE KeepMasks<Own> choose_by(const Predicate &predicate, Own own,
                                const ThreadItems<T, Own> &items, Guard guard) {
  constexpr int LOOKUP_COST = 2;
  constexpr bool CANNOT_FAULT = !Predicate::CAN_FAULT_EXCEPT_DIVISORS;
  if constexpr (sizeof(T) == 1 && is_packed<T, VECTOR_ITEMS> && CANNOT_FAULT &&
                Predicate::COST > LOOKUP_COST)
    return choose_from_table(predicate, own, items, guard);
  else
    return keep_where(own, [&](int v, int k) {
      return (CANNOT_FAULT || own.has(v, k)) &&
             holds(predicate, guard, items.vectors[v].operand(k));
    });
}

// The slow path, for one vector. It reads the items from the input again, so that its loop need not
// be unrolled.
static OUTLINED u32 choose_one_by_one(const Arguments &arguments, i64 first, int count) {
  Guard guard = guard_for(arguments);
  u32 mask = 0;
#pragma unroll 1
  for (int k = 0; k < count; k++)
    mask |= u32(holds(arguments.keep, guard, get(arguments.in, first + k, guard))) << k;
  return mask;
}

// The steps of a select by predicate. A predicate divides by a captured value by multiplying with
// its reciprocal, if the value has one (prelude/division.cuh). Testing for the reciprocals once,
// here, removes the test from every division. If a divisor has none, the slow path runs before the
// load, while registers are still free.
struct Filter : Selection {
  struct Loaded {
    KeepMasks<Own> from_slow_path;
    Items items;
  };

  INLINE Loaded load(Own own) const {
    KeepMasks<Own> keep = {};
    if (!arguments.keep.divides_quickly()) {
      FOR_EACH_VECTOR(v, Own) {
        keep.masks[v] = choose_one_by_one(arguments, own.position(v, 0), own.count(v));
      }
    }
    return {keep, Selection::load(own).items};
  }

  INLINE KeepMasks<Own> choose(Own own, const Loaded &loaded) const {
    if (!arguments.keep.divides_quickly()) return loaded.from_slow_path;
    return choose_by(arguments.keep, own, loaded.items, guard_for(arguments));
  }
};
