// Finds an item's bin among given edges, and checks the edges, on every target.
#pragma once

// Edges and items are compared as a Key.
template <class A> struct EdgeSearch {
  using Value = Either<is_float<Key>, Computed<Key>, Operand<Key>>;
  const A &arguments;

  template <class T> static INLINE Value value_of(T item) { return convert<Value>(item); }
  INLINE Value at(u32 i) const { return value_of(get(arguments.edges, i, guard_for(arguments))); }

  INLINE void check_rises_to(u32 i) const {
    if (!(at(i - 1) < at(i))) guard_for(arguments).fail(FAULT_EDGE, i);
  }

  // The bin of a value that lies in one of the `span` bins from `bin` on. `span` is a power of two.
  INLINE u32 search(Value value, u32 bin, u32 span) const {
#pragma unroll 1
    for (u32 step = span / 2; step > 0; step /= 2)
      if (bin + step < u32(arguments.bins) && at(bin + step) <= value) bin += step;
    return bin;
  }
};
