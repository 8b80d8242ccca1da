// The kinds of source and destination of a batched copy.
//
// Each kind turns a range's number into a cursor: one integer, which lanes can exchange, from which
// the range's items are addressed. For plain memory the cursor is an address.
#pragma once

#include "prelude/iterators.cuh"

// A range's first position, the length of the buffer or iterator that holds it, and its cursor.
struct Placement {
  i64 start, extent, cursor;
};

// Converts a size or an offset to an integer. Only the first fault is kept, so this reports one
// that names the range before to_integer reports its own.
template <class T> INLINE i64 range_integer(T number, int what, i64 range, const Guard &guard) {
  if constexpr (is_float<T>)
    if (!lua::is_whole(number))
      guard.fail(FAULT_NOT_WHOLE, bit_cast<i64>(f64(number)), what, range);
  return lua::to_integer(guard, number);
}

template <class T, class Items, class Offsets> struct Ranges {
  using Item = T;
  static constexpr bool IS_MEMORY = is_same<Items, Buffer<T>>;
  i64 extent;
  Items items;
  Offsets offsets;

  INLINE Placement place(i64 range, Guard &guard) const {
    i64 start = range_integer(offsets.get(range, guard), NUMBER_IS_OFFSET, range, guard);
    if constexpr (IS_MEMORY)
      return {start, extent, i64(u64(items.data) + u64(start) * sizeof(T))};
    else
      return {start, extent, start};
  }
  INLINE T get(i64 cursor, i64 j, Guard &guard) const { return items.get(cursor + j, guard); }
  INLINE void put(i64 cursor, i64 j, T item, Guard &guard) const {
    items.put(cursor + j, item, guard);
  }

  // Whether the bytes from `low` up to `high` are safe to read. They may extend beyond the range.
  INLINE bool may_read(u64 low, u64 high, i64, i64) const {
    return low >= u64(items.data) && high <= u64(items.data + extent);
  }
};

template <class T> struct ListedRanges {
  using Item = T;
  static constexpr bool IS_MEMORY = true;
  const Buffer<T> *buffers;

  INLINE Placement place(i64 range, Guard &) const {
    return {0, buffers[range].length, i64(buffers[range].data)};
  }
  INLINE bool may_read(u64 low, u64 high, i64 cursor, i64 bytes) const {
    return low >= u64(cursor) && high <= u64(cursor + bytes);
  }
};

template <class T, class Values> struct RepeatedRanges {
  using Item = T;
  static constexpr bool IS_MEMORY = false;
  Values values;
  INLINE Placement place(i64 range, Guard &) const { return {0, highest<i64>, range}; }
  INLINE T get(i64 range, i64, Guard &guard) const { return values.get(range, guard); }
};

template <class T, class Function> struct ComputedRanges {
  using Item = T;
  static constexpr bool IS_MEMORY = false;
  Function function;
  INLINE Placement place(i64 range, Guard &) const { return {0, highest<i64>, range}; }
  INLINE T get(i64 range, i64 j, Guard &guard) const { return function(guard, range, j); }
};
