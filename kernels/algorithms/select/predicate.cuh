// A selection by the program's predicate.
#pragma once

#include "algorithms/select/compact.cuh"

// A byte has only 256 values, so a costly predicate is asked once about
// each. That also leaves one copy of it to compile.
template <class Predicate, class Byte>
INLINE Choices choose_from_table(const Predicate &keep, TileShare share,
                                 const Runs<Byte, TileShare> &items, Guard guard) {
  u8 *answers = staging().answers;
#pragma unroll 1
  for (int byte = threadIdx.x; byte < 256; byte += THREADS)
    answers[byte] = holds(keep, guard, bit_cast<Byte>(u8(byte)));
  __syncthreads();
  Choices choices = {};
  FOR_EACH_ITEM(r, k, TileShare) choices.runs[r] += answers[items.runs[r].bits(k)] << k;
  return without_padding(share, choices);
}

// The whole block calls this, for a predicate that divides quickly if at all.
template <class Predicate, class T>
INLINE Choices choose_by(const Predicate &keep, TileShare share, const Runs<T, TileShare> &items,
                         Guard guard) {
  constexpr int LOOKUP_COST = 2;
  constexpr bool IS_HARMLESS = !Predicate::FAULTS_OTHERWISE;
  if constexpr (sizeof(T) == 1 && is_packed<T, RUN> && IS_HARMLESS && Predicate::COST > LOOKUP_COST)
    return choose_from_table(keep, share, items, guard);
  else
    return choose_where(share, [&](int r, int k) {
      return (IS_HARMLESS || share.has(r, k)) && holds(keep, guard, items.runs[r].operand(k));
    });
}

// Reads the items for itself, so that the loop need not be unrolled.
static OUTLINED u32 choose_one_by_one(const Arguments &arguments, i64 first, int count) {
  Guard guard = guard_for(arguments);
  u32 chosen = 0;
#pragma unroll 1
  for (int k = 0; k < count; k++)
    chosen |= u32(holds(arguments.keep, guard, get(arguments.in, first + k, guard))) << k;
  return chosen;
}

// Testing the divisors once, here, takes the test out of each division. If one needs the long way,
// that is taken before the load, while there are registers for it.
struct Filter : Selection {
  struct Loaded {
    Choices slowly_made;
    TileItems items;
  };

  INLINE Loaded load(TileShare share) const {
    Choices choices = {};
    if (!arguments.keep.divides_quickly()) {
      FOR_EACH_RUN(r, TileShare)
      choices.runs[r] = choose_one_by_one(arguments, share.position(r, 0), share.count(r));
    }
    return {choices, Selection::load(share).items};
  }

  INLINE Choices choose(TileShare share, const Loaded &loaded) const {
    if (!arguments.keep.divides_quickly()) return loaded.slowly_made;
    return choose_by(arguments.keep, share, loaded.items, guard_for(arguments));
  }
};
