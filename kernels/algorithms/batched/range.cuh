// How a batched copy checks, reads and writes one range, on every target.
#pragma once

// A unit is what one load or store moves. Normally it is an item. But if both sides are memory of
// the same type, only the bytes matter, and a unit is then an integer as wide as the type's
// alignment. That gives tuples of any size wide accesses.
constexpr bool MOVES_BYTES =
    COUNTS_BYTES || (From::IS_MEMORY && To::IS_MEMORY && is_same<From::Item, To::Item>);
constexpr int UNIT_BYTES = COUNTS_BYTES ? 1 : alignof(From::Item) < 8 ? alignof(From::Item) : 8;
using Bytes =
    Either<UNIT_BYTES == 8, u64, Either<UNIT_BYTES == 4, u32, Either<UNIT_BYTES == 2, u16, u8>>>;
using Unit = Either<MOVES_BYTES, Bytes, To::Item>;
constexpr int UNITS_PER_SIZE = MOVES_BYTES && !COUNTS_BYTES ? sizeof(From::Item) / UNIT_BYTES : 1;

// A range that has been checked. If it was bad, it has been reported and its size is 0.
struct OpenRange {
  i64 from, to; // Cursors: see prelude/ranges.cuh.
  i64 size;     // In items, or in bytes for memcpy_batched.
};

// Whether a range lies within its side. If not, reports a fault with the RANGE_ flags in `notes`.
template <class Side>
INLINE bool fits(Placement placement, i64 range, i64 size, int notes, const Guard &guard) {
  constexpr u64 ITEM_BYTES = sizeof(typename Side::Item);
  bool starts_inside = u64(placement.start) <= u64(placement.extent);
  u64 available = placement.extent - placement.start;
  if (starts_inside && u64(size) <= (COUNTS_BYTES ? available * ITEM_BYTES : available))
    return true;
  if (COUNTS_BYTES) notes |= RANGE_COUNTS_BYTES;
  if (!COUNTS_BYTES && starts_inside && (size + ITEM_BYTES - 1) / ITEM_BYTES <= available)
    notes |= RANGE_FITS_AS_BYTES;
  guard.fail(FAULT_RANGE + notes, range, placement.start, size, placement.extent);
  return false;
}

// An empty range touches nothing, so it may start anywhere.
INLINE OpenRange open_range(const From &from, const To &to, const Sizes &sizes, i64 range,
                            Guard guard) {
  i64 size = range_integer(sizes.get(range, guard), NUMBER_IS_SIZE, range, guard);
  Placement source = from.place(range, guard), destination = to.place(range, guard);
  if (CHECK_BOUNDS && u64(size) > u64(MAX_RANGE_SIZE)) {
    guard.fail(FAULT_RANGE_SIZE, range, size);
    size = 0;
  }
  if (CHECK_BOUNDS && size > 0 &&
      !(fits<From>(source, range, size, 0, guard) &&
        fits<To>(destination, range, size, RANGE_IS_DESTINATION, guard)))
    size = 0;
  return {source.cursor, destination.cursor, size};
}

template <class F> INLINE Unit read_unit(const F &from, i64 cursor, i64 j, Guard guard) {
  if constexpr (MOVES_BYTES)
    return ((const Unit *)cursor)[j];
  else if constexpr (F::IS_MEMORY)
    return convert<Unit>(((const typename F::Item *)cursor)[j]);
  else
    return convert<Unit>(from.get(cursor, j, guard));
}

template <class T> INLINE void write_unit(const T &to, i64 cursor, i64 j, Unit unit, Guard guard) {
  if constexpr (T::IS_MEMORY)
    ((Unit *)cursor)[j] = unit;
  else
    to.put(cursor, j, unit, guard);
}
