// The test that a search makes, on the host and on a GPU.
#pragma once

#include "algorithms/order/order.cuh"

// Whether an item of the sorted input lies before the needle's bound.
INLINE bool is_before(const Arguments &arguments, Key item, Key needle, Guard guard) {
  return IS_UPPER ? !holds(order_of(arguments), guard, needle, item)
                  : holds(order_of(arguments), guard, item, needle);
}
