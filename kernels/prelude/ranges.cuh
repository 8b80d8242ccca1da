// The forms of range that a batched copy reads and writes.
//
// Each form turns a range's number into a cursor, one integer that lanes can pass around, from
// which its items are reached. For plain memory the cursor is an address.
#pragma once

#include "prelude/iterators.cuh"

// Where a range starts, and how many items there are in all of what it lies in.
struct Placement {
  i64 start, extent, cursor;
};

// A size or an offset. The first fault wins, so the one that names the range is raised.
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

  // Whether these bytes may be read, though they may lie beside the range.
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
