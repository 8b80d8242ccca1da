// Chooses the first item of each run of equal neighbours. Neighbours are compared in registers.
//
// In place, a tile can safely read the item just before the tile. Earlier tiles write that position
// only if they have dropped nothing, and then they write the item that is already there. This tile
// and later ones write only after this tile has published its count.
#pragma once

#include "algorithms/select/compact.cuh"
#include "device/run_heads.cuh"
#include "prelude/operators.cuh"

struct Unique : Selection {
  using Loaded = ItemsWithPredecessor<Item, Own>;
  INLINE Loaded load(Own own) const {
    return get_with_predecessor(arguments.in, own, guard_for(arguments));
  }
  INLINE KeepMasks<Own> choose(Own own, const Loaded &loaded) const {
    return find_heads(function_or<SameItems>(arguments), own, loaded, guard_for(arguments));
  }
};
