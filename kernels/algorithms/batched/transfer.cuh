// How a batched copy moves one range. The range is split in three:
//
//   | head: single units | body: 16-byte vectors | tail: single units |
//
// The body covers whole 32-byte sectors of the destination. The head and the tail are the range's
// edges. The body's stores are aligned whatever the source's alignment, so the loop that moves most
// bytes has no special cases. A transfer is one vector or one edge unit, between its load and its
// store.
#pragma once

#include "algorithms/batched/range.cuh"
#include "device/vector.cuh"

// A vector is a single unit if units do not divide 16 bytes, or if the destination is not memory.
constexpr int VECTOR_UNITS =
    To::IS_MEMORY && 16 % sizeof(Unit) == 0 && sizeof(Unit) == alignof(Unit) ? 16 / sizeof(Unit)
                                                                             : 1;
constexpr int SECTOR_VECTORS = 2, SECTOR_UNITS = SECTOR_VECTORS * VECTOR_UNITS;

// How many transfers a thread can hold in registers at once. `ordinary` is the answer for units of
// up to 8 bytes.
constexpr int max_in_flight(int ordinary) {
  return sizeof(Unit) <= 8 ? ordinary : sizeof(Unit) <= 32 ? 2 : 1;
}

// A range's cursors, and its length in units. Count is int where the length is known to be short.
template <class Count> struct Range {
  i64 from, to;
  Count units;
};

template <class Count> struct Split {
  int head, edges; // The units of the head, and of the head and the tail together.
  Count vectors;
};

// A vector is loaded from the aligned 16-byte blocks that cover it. These must lie within the
// buffer, since memory that a host has lent has no padding.
template <class F, class Count>
INLINE bool may_read_body(const F &from, Range<Count> range, int head, Count vectors) {
  if constexpr (MOVES_BYTES) {
    u64 low = range.from + head * sizeof(Unit), high = low + vectors * u64(16);
    return from.may_read(low & -16, (high + 15) & -16, range.from, range.units * i64(sizeof(Unit)));
  } else {
    return true;
  }
}

// If the body's loads would leave the source's buffer, a sector at each end becomes part of the
// edges.
template <class Count>
INLINE Split<Count> split_range(const Arguments &arguments, Range<Count> range) {
  if (VECTOR_UNITS == 1) return {0, 0, range.units};
  int head = -u32(range.to) / sizeof(Unit) % SECTOR_UNITS;
  Count vectors = larger<Count>(range.units - head, 0) / SECTOR_UNITS * SECTOR_VECTORS;
  if (!may_read_body(arguments.from, range, head, vectors))
    head += SECTOR_UNITS, vectors = larger<Count>(vectors - 2 * SECTOR_VECTORS, 0);
  return {head, int(range.units - vectors * VECTOR_UNITS), vectors};
}

// A transfer of N units. Misaligned bytes are shifted into place only at the store, so that nothing
// waits for a load until all of the thread's loads are in flight.
template <int N, bool SHIFTED = MOVES_BYTES && (N > 1)> struct Transfer {
  Vector<Unit, N> vector;
  INLINE Vector<Unit, N> units() const { return vector; }
};

template <int N> struct Transfer<N, true> {
  uint4 low, high;
  u32 shift;
  INLINE Vector<Unit, N> units() const {
    return bit_cast<Vector<Unit, N>>(shift_bytes(low, high, shift));
  }
};

template <class F> constexpr bool is_repeated = false;
template <class T, class Values> constexpr bool is_repeated<RepeatedRanges<T, Values>> = true;

template <int N>
INLINE Transfer<N> load_transfer(const Arguments &arguments, i64 cursor, i64 offset) {
  Transfer<N> transfer = {};
  if constexpr (MOVES_BYTES && N > 1) {
    u64 address = cursor + offset * sizeof(Unit);
    transfer = {load_whole((const uint4 *)(address & -16)),
                load_whole((const uint4 *)((address + 15) & -16)), u32(address)};
  } else if constexpr (MOVES_BYTES) {
    transfer.vector.set(0, load_whole((const Unit *)cursor + offset));
  } else {
    Unit unit{};
#pragma unroll
    for (int k = 0; k < N; k++) {
      if (k == 0 || !is_repeated<From>)
        unit = read_unit(arguments.from, cursor, offset + k, guard_for(arguments));
      transfer.vector.set(k, unit);
    }
  }
  return transfer;
}

// The destination's cursor, `offset` units further on.
INLINE i64 advanced(i64 cursor, i64 offset) {
  return cursor + offset * (To::IS_MEMORY ? i64(sizeof(Unit)) : 1);
}

template <int N>
INLINE void store_transfer(const Arguments &arguments, i64 cursor, Transfer<N> transfer) {
  if constexpr (N > 1)
    store_aligned((void *)cursor, transfer.units());
  else if constexpr (MOVES_BYTES)
    store_whole((Unit *)cursor, transfer.units().at(0));
  else
    write_unit(arguments.to, cursor, 0, transfer.units().at(0), guard_for(arguments));
}

// Where a transfer reads and writes. A lane with no transfer of its own (`is_own` is false) loads
// another lane's and does not store it, which is cheaper than a branch.
struct TransferPlace {
  i64 from, to, offset;
  bool is_own;
};

// Moves COUNT transfers of N units; `locate(u)` gives the place of number u. All are loaded before
// any is stored.
template <int N, int COUNT, class Locate>
INLINE void move_transfers(const Arguments &arguments, Locate locate) {
  Transfer<N> transfers[COUNT];
  i64 to[COUNT];
  bool is_own[COUNT];
#pragma unroll
  for (int u = 0; u < COUNT; u++) {
    TransferPlace place = locate(u);
    transfers[u] = load_transfer<N>(arguments, place.from, place.offset);
    to[u] = advanced(place.to, place.offset), is_own[u] = place.is_own;
  }
#pragma unroll
  for (int u = 0; u < COUNT; u++)
    if (is_own[u]) store_transfer(arguments, to[u], transfers[u]);
}
