// The items among which top_k searches, as tickets, and how a block goes through its share of them.
#pragma once

#include "algorithms/top_k/ticket.cuh"
#include "algorithms/top_k/top_k_layout.h"
#include "device/block_sum.cuh"
#include "device/tiling.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;

constexpr int BINS = 1 << TOP_K_BIN_BITS;

struct Shared {
  BlockSum<Count, Tile::WARPS> block_sum;
  BitsRange range;
  u32 listed; // How many tickets the block has tried to list.
  u32 bin;    // These three are where a round has found the k-th ticket.
  Count before_bin, in_bin;
  u32 new_results; // How many of the block's own tickets are before that bin.
  u32 stored;      // How many of those it has stored.
  u64 first_slot;  // Where it stores them.
  union {
    u32 counts[BINS];
    Ticket finalists[2 * MAX_FINALISTS];
  };
};
static_assert(sizeof(Shared) <= TOP_K_SHARED_BYTES);

INLINE Shared &shared() { return *(Shared *)shared_memory(); }

// A block's share of the input. While it reads that, it lists the tickets that are still in the
// running, in the rest of its shared memory. If they all fit, later rounds read only the list.
struct Candidates {
  const Arguments &arguments;
  bool has_list = false;
  bool is_full = false; // This thread has seen the list overflow.

  static INLINE Ticket *list() { return (Ticket *)((u8 *)shared_memory() + TOP_K_SHARED_BYTES); }

  // Lists one item for each thread, from all over the input. The offset varies, so that a pattern
  // with the stride's period is seen whole.
  INLINE void list_sample() {
    u32 sample = threadIdx.x * gridDim.x + blockIdx.x;
    list()[threadIdx.x] =
        ticket_at(arguments, sample * arguments.sample_stride + sample % arguments.sample_stride);
    if (threadIdx.x == 0) shared().listed = THREADS;
    has_list = true;
  }

  INLINE void add_to_list(Ticket ticket) {
    if (has_list || is_full) return;
    u32 slot = atomicAdd(&shared().listed, 1u);
    is_full = slot >= arguments.list_length;
    if (!is_full) list()[slot] = ticket;
  }

  // Bit i is set if a thread's item i may have a ticket from `lowest` to `highest`. This is the
  // only work for most items of a long input, so it compares the keys alone.
  INLINE u32 may_qualify(Tile::BlockStriped own, Ticket lowest, Ticket highest) const {
    bool ties_qualify = u64(own.first) <= position_of(highest);
    if (!ties_qualify && bits_of(highest) <= bits_of(lowest)) return 0;
    Bits low = bits_of(lowest), range = bits_of(highest) - !ties_qualify - low;
    u32 mask = 0;
    load_tile(arguments.in, own, guard_for(arguments)).for_all([&](int v, int k, auto item) {
      add_if(key_bits<!SMALLEST>(convert<Key>(item)) - low <= range, mask,
             1u << (v * VECTOR_ITEMS + k));
    });
    return mask;
  }

  // Calls `visit(ticket)` for at least the tickets in a range that are still in the running.
  template <class Visit> INLINE void for_each(Ticket lowest, Ticket highest, Visit visit) const {
    if (has_list) {
      u32 listed = shared().listed;
#pragma unroll 1
      for (u32 i = threadIdx.x; i < listed; i += THREADS) visit(list()[i]);
      return;
    }
    i64 step = arguments.tile_items;
    for (i64 first = blockIdx.x * step; first < arguments.length; first += gridDim.x * step) {
      auto own = Tile::block_striped(first, smaller(first + step, arguments.length));
      for (u32 mask = may_qualify(own, lowest, highest); mask; mask &= mask - 1) {
        int v = (__ffs(mask) - 1) / VECTOR_ITEMS, k = (__ffs(mask) - 1) % VECTOR_ITEMS;
        if (own.has(v, k)) visit(ticket_at(arguments, own.position(v, k)));
      }
      __syncwarp(); // Lanes that stayed apart would load the same sectors twice.
    }
  }
};
