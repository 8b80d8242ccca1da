// How a batched copy cuts a range. Its body fills whole sectors of the destination, and moves in
// pieces of 16 bytes, however the source is aligned. Its edges, before and after that, move a unit
// at a time. So no store is ragged, and the loop that moves most bytes has no special cases.
#pragma once

#include "algorithms/batched/range.cuh"
#include "device/vector.cuh"

// Units that do not divide 16 bytes, or that go anywhere but to memory, are each a piece.
constexpr int PIECE_UNITS = To::IS_MEMORY && 16 % sizeof(Unit) == 0 && sizeof(Unit) == alignof(Unit)
                                ? 16 / sizeof(Unit)
                                : 1;
constexpr int SECTOR_PIECES = 2, SECTOR_UNITS = SECTOR_PIECES * PIECE_UNITS;

// How many parcels a thread has registers for, given the number if they are of ordinary units.
constexpr int at_once(int ordinary) {
  return sizeof(Unit) <= 8 ? ordinary : sizeof(Unit) <= 32 ? 2 : 1;
}

// A range's cursors, and its length in units. Count is int where the length is known to be short.
template <class Count> struct Stretch {
  i64 from, to;
  Count units;
};

template <class Count> struct Cut {
  int head, edges; // The units before the body, and those with the units after it.
  Count pieces;
};

// A piece is read from the aligned 16 bytes around it, which must not overhang the buffer: memory
// that others own has no padding.
template <class F, class Count>
INLINE bool may_read_body(const F &from, Stretch<Count> stretch, int head, Count pieces) {
  if constexpr (MOVES_BYTES) {
    u64 low = stretch.from + head * sizeof(Unit), high = low + pieces * u64(16);
    return from.may_read(low & -16, (high + 15) & -16, stretch.from,
                         stretch.units * i64(sizeof(Unit)));
  } else {
    return true;
  }
}

template <class Count>
INLINE Cut<Count> cut_up(const Arguments &arguments, Stretch<Count> stretch) {
  if (PIECE_UNITS == 1) return {0, 0, stretch.units};
  int head = -u32(stretch.to) / sizeof(Unit) % SECTOR_UNITS;
  Count pieces = larger<Count>(stretch.units - head, 0) / SECTOR_UNITS * SECTOR_PIECES;
  if (!may_read_body(arguments.from, stretch, head, pieces))
    head += SECTOR_UNITS, pieces = larger<Count>(pieces - 2 * SECTOR_PIECES, 0);
  return {head, int(stretch.units - pieces * PIECE_UNITS), pieces};
}

// N units between their load and their store. Nothing is done with loaded bytes until the store, so
// that all of a thread's loads are in flight together.
template <int N, bool SHIFTED = MOVES_BYTES && (N > 1)> struct Parcel {
  Run<Unit, N> run;
  INLINE Run<Unit, N> units() const { return run; }
};

template <int N> struct Parcel<N, true> {
  uint4 low, high;
  u32 shift;
  INLINE Run<Unit, N> units() const { return bit_cast<Run<Unit, N>>(straddle(low, high, shift)); }
};

template <class F> constexpr bool is_repeated = false;
template <class T, class Values> constexpr bool is_repeated<RepeatedRanges<T, Values>> = true;

template <int N> INLINE Parcel<N> load_parcel(const Arguments &arguments, i64 cursor, i64 offset) {
  Parcel<N> parcel = {};
  if constexpr (MOVES_BYTES && N > 1) {
    u64 address = cursor + offset * sizeof(Unit);
    parcel = {load_whole((const uint4 *)(address & -16)),
              load_whole((const uint4 *)((address + 15) & -16)), u32(address)};
  } else if constexpr (MOVES_BYTES) {
    parcel.run.set(0, load_whole((const Unit *)cursor + offset));
  } else {
    Unit unit{};
#pragma unroll
    for (int k = 0; k < N; k++) {
      if (k == 0 || !is_repeated<From>)
        unit = read_unit(arguments.from, cursor, offset + k, guard_for(arguments));
      parcel.run.set(k, unit);
    }
  }
  return parcel;
}

// The destination's cursor, `offset` units further on.
INLINE i64 advanced(i64 cursor, i64 offset) {
  return cursor + offset * (To::IS_MEMORY ? i64(sizeof(Unit)) : 1);
}

template <int N>
INLINE void store_parcel(const Arguments &arguments, i64 cursor, Parcel<N> parcel) {
  if constexpr (N > 1)
    store_aligned((void *)cursor, parcel.units());
  else if constexpr (MOVES_BYTES)
    store_whole((Unit *)cursor, parcel.units().at(0));
  else
    write_unit(arguments.to, cursor, 0, parcel.units().at(0), guard_for(arguments));
}

// A lane that has no parcel of its own loads another lane's, which costs less than a test, and does
// not store it.
struct Place {
  i64 from, to, offset;
  bool is_own;
};

// Moves COUNT parcels of N units; `locate(u)` gives the place of number u. All are loaded before
// any is stored.
template <int N, int COUNT, class Locate>
INLINE void move_parcels(const Arguments &arguments, Locate locate) {
  Parcel<N> parcels[COUNT];
  i64 to[COUNT];
  bool is_own[COUNT];
#pragma unroll
  for (int u = 0; u < COUNT; u++) {
    Place place = locate(u);
    parcels[u] = load_parcel<N>(arguments, place.from, place.offset);
    to[u] = advanced(place.to, place.offset), is_own[u] = place.is_own;
  }
#pragma unroll
  for (int u = 0; u < COUNT; u++)
    if (is_own[u]) store_parcel(arguments, to[u], parcels[u]);
}
