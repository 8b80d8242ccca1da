// top_k as a radix select over tickets (ticket.cuh), in one cooperative launch. Each round
// makes a histogram of the range that holds the k-th ticket, and narrows the range to one bin.
// Tickets that fall below the range are results. Once few are left in it, the last block to finish
// ranks those.
//
// It reads a long input once, because the rounds first run on a sample. That gives a bound which
// few more than k items meet, and the later rounds read only a list of those. If the bound turns
// out to be too tight, the search goes on above it, so the result never depends on luck.
#include "algorithms/top_k/candidates.cuh"
#include "device/grid_barrier.cuh"
#include "device/last_block.cuh"

constexpr Count UNKNOWN_COUNT = ~Count(0);

struct Histogram {
  BitsRange range; // Of the keys that were counted.
  Count counts[BINS];
};

// The blocks' common state. Rounds take turns at three histograms: while one is filled, a slow
// block may still be reading the previous one, and the next is cleared.
struct Progress {
  u64 results, finalist_count;
  Histogram histograms[3];
  Ticket finalists[2 * MAX_FINALISTS];
};
static_assert(sizeof(Progress) <= TOP_K_PROGRESS_BYTES);

// The state of the select. Every thread has a copy, and all narrow it in the same way.
struct Search {
  const Arguments &arguments;
  GridBarrier barrier;
  Candidates candidates;

  // The range has `in_range` tickets, of which the first `wanted` are results. Those from
  // `unstored` to before `lowest` are results too, and are yet to be stored.
  //
  //   | stored results | new results | the range | no results |
  //                     ^ unstored    ^ lowest  ^ highest
  Ticket unstored, lowest, highest;
  Count wanted, in_range;
  int rounds;

  INLINE Progress &progress() const { return *(Progress *)arguments.progress; }
  INLINE Ticket last_ticket() const { return ticket_of(MAX_KEY_BITS<Key>, arguments.length - 1); }
  INLINE int shift() const { return larger(bit_length(highest - lowest) - TOP_K_BIN_BITS, 0); }

  INLINE void store(u64 slot, Ticket ticket) const {
    if (slot >= arguments.k) return;
    if (arguments.sorts_later)
      ((Ticket *)arguments.chosen)[slot] = ticket;
    else
      put_result(arguments, slot, ticket);
  }

  INLINE void add_finalist(Ticket ticket) const {
    u64 slot = atomicAdd(&progress().finalist_count, 1ull);
    if (slot < 2 * MAX_FINALISTS) progress().finalists[slot] = ticket;
  }

  // Stores the new results. The tickets in range are counted, or in the last round made finalists.
  INLINE void visit_candidates(bool is_last) {
    Bits lowest_bits = ~Bits(0), highest_bits = 0;
    int bin_shift = shift();
    candidates.for_each(unstored, highest, [&](Ticket ticket) {
      if (ticket < unstored || ticket > highest) return;
      if (ticket < lowest ? arguments.ranks_all : is_last) return add_finalist(ticket);
      if (ticket < lowest)
        return store(shared().first_slot + atomicAdd(&shared().stored, 1u), ticket);
      atomicAdd(shared().counts + u32((ticket - lowest) >> bin_shift), 1u);
      lowest_bits = smaller(lowest_bits, bits_of(ticket));
      highest_bits = larger(highest_bits, bits_of(ticket));
      candidates.add_to_list(ticket);
    });
    shared().range.add_from_warp(lowest_bits, highest_bits);
    __syncthreads();
    candidates.has_list = shared().listed <= arguments.list_length, candidates.is_full = false;
  }

  // Adds the blocks' histograms together.
  INLINE const Histogram &join_histograms() {
    Histogram &histogram = progress().histograms[rounds % 3];
    if (rounds++ == 0) barrier.wait();
    for (int bin = threadIdx.x; bin < BINS; bin += THREADS)
      if (u32 count = shared().counts[bin]) add_relaxed(histogram.counts + bin, Count(count));
    if (threadIdx.x == 0) histogram.range.add(shared().range);
    clear_with_grid((u64 *)&progress().histograms[rounds % 3], sizeof(Histogram) / 8);
    barrier.sync();
    return histogram;
  }

  // Finds the bin of ticket number `wanted`. If the range has too few, that is BINS.
  INLINE void find_bin(const Histogram &histogram) const {
    static_assert(BINS == 2 * THREADS);
    Count low = histogram.counts[2 * threadIdx.x], high = histogram.counts[2 * threadIdx.x + 1];
    Count before = shared().block_sum.of_earlier_threads(low + high);
    auto found = [](u32 bin, Count before_bin, Count in_bin) {
      shared().bin = bin, shared().before_bin = before_bin, shared().in_bin = in_bin;
    };
    if (before < wanted && wanted <= before + low)
      found(2 * threadIdx.x, before, low);
    else if (before < wanted && wanted <= before + low + high)
      found(2 * threadIdx.x + 1, before + low, high);
    else if (before < wanted && threadIdx.x == THREADS - 1)
      found(BINS, before + low + high, highest < last_ticket() ? UNKNOWN_COUNT : 0);
    __syncthreads();
  }

  // Takes slots in the output for all of the block's new results at once.
  INLINE void reserve_slots() const {
    u32 own = 0;
    for (u32 bin = threadIdx.x; bin < shared().bin; bin += THREADS) own += shared().counts[bin];
    own = warp_sum(own);
    if (own && lane_index() == 0) atomicAdd(&shared().new_results, own);
    __syncthreads();
    if (threadIdx.x == 0 && shared().new_results)
      shared().first_slot = atomicAdd(&progress().results, u64(shared().new_results));
  }

  // The keys that were seen bound the range too. That skips the rounds that equal keys would waste.
  INLINE void narrow(const Histogram &histogram) {
    BitsRange seen = histogram.range;
    find_bin(histogram);
    unstored = larger(lowest, ticket_of(seen.lowest<Bits>(), 0));
    wanted -= shared().before_bin, in_range = shared().in_bin;
    if (shared().bin == BINS) {
      unstored = lowest, lowest = highest + 1, highest = last_ticket(), candidates.has_list = false;
      return;
    }
    Ticket first = lowest + (Ticket(shared().bin) << shift());
    Ticket last = first + smaller(highest - first, (Ticket(1) << shift()) - 1);
    lowest = larger(first, unstored);
    highest = smaller(last, ticket_of(Bits(seen.highest), arguments.length - 1));
  }

  INLINE void begin(Count count, Ticket bound) {
    unstored = lowest = 0, highest = bound, wanted = count, in_range = UNKNOWN_COUNT;
  }

  INLINE void narrow_to_finalists() {
    bool is_sampling = arguments.sample_rank > 0;
    begin(is_sampling ? arguments.sample_rank : arguments.k, last_ticket());
    if (is_sampling) candidates.list_sample();
    for (;;) {
      __syncthreads(); // Every thread has read what the previous round found.
      for (int bin = threadIdx.x; bin < BINS; bin += THREADS) shared().counts[bin] = 0;
      if (threadIdx.x == 0) shared().range = {}, shared().new_results = shared().stored = 0;
      if (threadIdx.x == 0 && !candidates.has_list) shared().listed = 0;
      __syncthreads();
      bool is_last = !is_sampling && in_range <= MAX_FINALISTS;
      visit_candidates(is_last);
      if (is_last) return;
      narrow(join_histograms());
      if (!is_sampling && !arguments.ranks_all) reserve_slots();
      if (!is_sampling) continue;
      unstored = lowest;
      if (in_range > larger<i64>(arguments.sample_rank / 2, MAX_FINALISTS / 2)) continue;
      begin(arguments.k, highest);
      is_sampling = candidates.has_list = false;
    }
  }

  // With `ranks_all`, every result is a finalist, and the output is sorted.
  INLINE void rank_finalists() const {
    int count = int(smaller<u64>(progress().finalist_count, 2 * MAX_FINALISTS));
    u64 first = arguments.ranks_all ? 0 : arguments.k - wanted;
    if (threadIdx.x < count) shared().finalists[threadIdx.x] = progress().finalists[threadIdx.x];
    __syncthreads();
    if (threadIdx.x >= count) return;
    Ticket own = shared().finalists[threadIdx.x];
    u32 rank = 0;
#pragma unroll 4
    for (int other = 0; other < count; other++) rank += shared().finalists[other] < own;
    store(first + rank, own);
  }
};

KERNEL(THREADS, 1) select_best(ARGUMENTS) {
  Search search = {arguments, begin_grid_barrier(arguments), {arguments}};
  clear_with_grid(&search.progress().results, 1);
  clear_with_grid(&search.progress().finalist_count, 1);
  clear_with_grid((u64 *)search.progress().histograms, sizeof(Histogram) / 8);
  search.barrier.arrive();
  search.narrow_to_finalists();
  if (is_last_block(arguments.finished_blocks)) search.rank_finalists();
}

// Writes the results whose tickets have been sorted.
KERNEL(THREADS) gather(ARGUMENTS) {
  i64 slot = i64(blockIdx.x) * THREADS + threadIdx.x;
  if (slot < arguments.k) put_result(arguments, slot, ((const Ticket *)arguments.chosen)[slot]);
}
