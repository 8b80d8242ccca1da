// Finds the runs of the operand `keys` on the host.
#pragma once

#include "prelude/keys.cuh"

struct RunFinder {
  Keys::Item key = {};

  // Reads key `i`, and says whether it starts a run. `i` must count up from 0.
  bool is_head(const Arguments &arguments, i64 i) {
    Guard guard = guard_for(arguments);
    Keys::Item before = key;
    key = get(arguments.keys, i, guard);
    return i == 0 || !holds(equal_of(arguments), guard, before, key);
  }
};
