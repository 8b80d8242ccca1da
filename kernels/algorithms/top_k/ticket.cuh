// Tickets, by which top_k orders its items, with or without segments.
#pragma once

#include "device/key_bits.cuh"
#include "prelude/iterators.cuh"

using Key = In::Item;
using Bits = KeyBits<Key>;
using Count = Either<IS_LONG != 0, u64, u32>;

// An item's Ticket is its key's bits and then its position. So no two are equal, and the best k
// items, with the earliest of equal ones, are those with the k lowest tickets.
constexpr int POSITION_BITS = 4 * sizeof(Ticket);

INLINE Ticket ticket_of(Bits bits, u64 position) {
  return Ticket(bits) << POSITION_BITS | position;
}
INLINE Bits bits_of(Ticket ticket) { return Bits(ticket >> POSITION_BITS); }
INLINE u64 position_of(Ticket ticket) { return u64(ticket << POSITION_BITS >> POSITION_BITS); }

INLINE Ticket ticket_at(const Arguments &arguments, i64 position) {
  return ticket_of(key_bits<!SMALLEST>(get(arguments.in, position, guard_for(arguments))),
                   position);
}

// The position is tested because results can be missing if the keys change between reads. They may
// if a function's endless loop is cut short.
template <class A> INLINE void put_result(const A &arguments, i64 slot, Ticket ticket) {
  Guard guard = guard_for(arguments);
  i64 position = smaller<u64>(position_of(ticket), arguments.length - 1);
  put(arguments.out, slot, get(arguments.in, position, guard), guard);
  if constexpr (HAS_VALUES)
    put(arguments.values_out, slot, get(arguments.values, position, guard), guard);
}
