// The total of some items, of which there may be none. A user's operator comes with no identity
// value, so a flag must say that a total is empty.
#pragma once

#include "prelude/items.cuh"

template <class T> struct Partial {
  T total;
  bool exists;
};

template <class Join, class T>
INLINE Partial<T> join_partials(const Join &join, Partial<T> a, Partial<T> b) {
  if (a.exists && b.exists) return {join(a.total, b.total), true};
  return a.exists ? a : b;
}
