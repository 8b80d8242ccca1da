// A block's list, in shared memory, of the tickets that may still be among the k lowest.
//
// A ticket is listed only if it is under a bound. When the list is full, it is pruned to about k
// tickets, which lowers the bound. So in a long segment most items cost only one comparison. A
// prune finds its bound by bisection, in registers. Slots come from prefix sums and not from
// atomics, so even unsorted results are in the same order each time.
#pragma once

#include "algorithms/segmented_top_k/segmented_top_k_layout.h"
#include "algorithms/top_k/ticket.cuh"

// Stands for no item. It is above every ticket.
constexpr Ticket NO_TICKET = ~Ticket(0);

// The whole block calls each method. A thread holds HELD tickets of a full list.
template <int THREADS, int HELD> struct Shortlist {
  static constexpr int WARPS = THREADS / WARP, CAPACITY = THREADS * HELD;
  const Arguments &arguments;
  Ticket bound;
  int count;
  int turn = 0;

  static INLINE ShortlistHeader &header() { return *(ShortlistHeader *)shared_memory(); }
  static INLINE Ticket *list() { return (Ticket *)(&header() + 1); }
  INLINE int k() const { return int(arguments.k); }

  // Gives lane w the value of warp w's lane 0, and the other lanes 0.
  template <class T> INLINE T from_warps(T value) {
    T *values = (T *)header().warp_values[turn ^= 1];
    if (lane_index() == 0) values[warp_index()] = value;
    __syncthreads();
    return lane_index() < WARPS ? values[lane_index()] : 0;
  }
  INLINE int sum(u32 own) {
    return WARPS == 1 ? warp_sum(own) : warp_sum(from_warps(warp_sum(own)));
  }
  template <class T> INLINE T maximum(T own) {
    return uniform(WARPS == 1 ? warp_maximum(own) : warp_maximum(from_warps(warp_maximum(own))));
  }

  INLINE void clear() {
    __syncthreads();
    bound = NO_TICKET - 1, count = 0;
  }

  // Takes `own` slots for this thread, and returns the first. They may lie past CAPACITY.
  INLINE int take_slots(u32 own) {
    u32 inclusive = warp_inclusive_sum(own), added = from_lane(inclusive, -1);
    int slot = count + inclusive - own;
    if constexpr (WARPS > 1) {
      u32 of_warps = from_warps(added);
      slot += warp_sum(lane_index() < warp_index() ? of_warps : 0), added = warp_sum(of_warps);
    }
    count += added;
    return slot;
  }

  // `below` of some values are less than `value`, and `through` are no greater.
  template <class T> struct Threshold {
    T value;
    int below, through;
  };

  // Of the `total` values whose bits are in `mask`, finds one that `wanted` do not exceed, or up to
  // `spare` more. Equal values may make that many more. Other values must be the greatest T.
  template <class T, int N>
  INLINE Threshold<T> bisect(const T (&values)[N], u32 mask, int total, int wanted, int spare) {
    T low = ~T(0), high = 0;
#pragma unroll
    for (int j = 0; j < N; j++)
      low = smaller(low, values[j]), high = larger(high, mask >> j & 1 ? values[j] : 0);
    low = ~maximum(T(~low));
    Threshold<T> found = {maximum(high), 0, total};
    while (low < found.value && found.through > wanted + spare) {
      T middle = low + (found.value - low) / 2;
      u32 own = 0;
#pragma unroll
      for (int j = 0; j < N; j++) add_if(values[j] <= middle, own, 1);
      if (int through = sum(own); through >= wanted)
        found.value = middle, found.through = through;
      else
        low = middle + 1, found.below = through;
    }
    return found;
  }

  // Keeps the k lowest tickets, and up to `spare` more. Positions decide among equal keys.
  INLINE void prune(int spare) {
    count = smaller(count, CAPACITY);
    __syncthreads();
    if (count <= k() + spare) return;
    Ticket held[HELD];
    Bits bits[HELD];
    u32 mask = 0;
#pragma unroll
    for (int j = 0; j < HELD; j++) {
      bool is_listed = j * THREADS + threadIdx.x < count;
      held[j] = is_listed ? list()[j * THREADS + threadIdx.x] : NO_TICKET;
      bits[j] = bits_of(held[j]), mask |= u32(is_listed) << j;
    }
    Threshold<Bits> key = bisect(bits, mask, count, k(), spare);
    Count position = arguments.length - 1;
    if (key.through > k() + spare) {
      Count positions[HELD];
#pragma unroll
      for (int j = 0; j < HELD; j++) {
        mask &= ~(u32(bits[j] != key.value) << j);
        positions[j] = mask >> j & 1 ? Count(position_of(held[j])) : ~Count(0);
      }
      position = bisect(positions, mask, key.through - key.below, k() - key.below, spare).value;
    }
    bound = smaller(bound, ticket_of(key.value, position)), count = 0;
    u32 kept = 0;
#pragma unroll
    for (int j = 0; j < HELD; j++) add_if(held[j] <= bound, kept, 1);
    __syncwarp();
    int slot = take_slots(kept);
#pragma unroll
    for (int j = 0; j < HELD; j++)
      if (held[j] <= bound) list()[slot++] = held[j];
    count = smaller(count, k() + spare); // After bad offsets, saved tickets may be equal.
  }

  // Sets the bound from a tile of `total` keys, which are more than k, before any is listed. A
  // thread finds its lowest key in each of GROUPS groups, and k keys at least are no higher than
  // the k-th of those. With a group for each key, the bound is exact.
  template <int GROUPS, int N>
  INLINE void bound_by_tile(const Bits (&bits)[N], u32 mask, int total) {
    Bits lowest[GROUPS];
#pragma unroll
    for (int j = 0; j < N; j++)
      lowest[j % GROUPS] = j < GROUPS ? bits[j] : smaller(lowest[j % GROUPS], bits[j]);
    Threshold<Bits> key =
        bisect(lowest, mask, smaller(total, THREADS * GROUPS), k(), GROUPS == N ? 0 : k() / 4);
    bound = ticket_of(key.value, arguments.length - 1);
  }

  // Takes in `ticket(j)` for each set bit j of `mask`. With `is_last`, leaves the k lowest of all,
  // or fewer if there were fewer, for any thread to read.
  template <class TicketAt> INLINE void offer(u32 mask, TicketAt ticket, bool is_last) {
    for (;;) {
#pragma unroll 1
      for (int slot = take_slots(__popc(mask)); mask && slot < CAPACITY; mask &= mask - 1)
        list()[slot++] = ticket(__ffs(mask) - 1);
      bool is_full = count > CAPACITY;
      if (is_full || is_last) prune(is_full ? (CAPACITY - k()) / 8 : 0);
      if (!is_full) break;
      for (u32 rest = mask; rest; rest &= rest - 1)
        if (ticket(__ffs(rest) - 1) > bound) mask ^= rest & -rest;
    }
    if (is_last) __syncthreads();
  }

  // A bitonic sort, in which each merge starts by comparing its two halves in mirror image. Every
  // exchange then puts the lower ticket first, so slots past the end need no padding.
  INLINE void sort() const {
    for (int half = 1; half < count; half *= 2) {
      for (int distance = half; distance > 0; distance /= 2) {
#pragma unroll 1
        for (int pair = threadIdx.x; pair < count; pair += THREADS) {
          int i = pair + (pair & -distance), j = i ^ (distance == half ? 2 * half - 1 : distance);
          if (j >= count) continue;
          Ticket first = list()[i], second = list()[j];
          if (second < first) list()[i] = second, list()[j] = first;
        }
        __syncthreads();
      }
    }
  }

  INLINE void write_results(i64 segment) const {
    if (arguments.is_sorted) sort();
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += THREADS)
      put_result(arguments, segment * k() + i, list()[i]);
  }

  INLINE void save(Ticket *to) const {
#pragma unroll 1
    for (int i = threadIdx.x; i < k(); i += THREADS) to[i] = i < count ? list()[i] : NO_TICKET;
  }
};
