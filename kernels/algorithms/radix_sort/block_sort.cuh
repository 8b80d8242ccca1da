// Sorts one tile in shared memory, and writes it to the output.
//
// If the keys are spread evenly between two known bounds, interpolation puts about one in each bin.
// Atomics then stage them by bin, in no order, and each key ranks itself among its bin's few. That
// costs about as much as a pass over one digit. For 32-bit integers alone it is cheaper to exchange
// neighbours than to rank them. If a bin is crowded, the tile instead gets a stable pass for each
// digit that varies within it.
#pragma once

#include "algorithms/radix_sort/exchange.cuh"
#include "algorithms/radix_sort/stage_by_digit.cuh"

// Ordering a bin takes time in proportion to its size.
constexpr u32 MAX_BIN_ITEMS = 24;

// A key is compared with this many staged keys at once, with no branch. Few bins have more. The
// window may reach into other bins, which does no harm, since the bins are in order.
constexpr int WINDOW = 4;

// Bin -1 stays zero, as the end of the bin before the first. Padding has a bin of its own, which is
// cheaper than a branch for each item. The word before that holds the largest bin's count.
constexpr int PADDING_BIN = -2, LARGEST_COUNT = -3;
INLINE u32 *bins() { return shared().tile.bins + FIRST_BIN; }

// A bin is (bits - lowest) * bins / (highest - lowest), in the top 32 bits of that range.
struct BinOf {
  Bits lowest;
  int shift;
  u32 scale, last;

  INLINE BinOf(Bits lowest_, Bits highest, int count) : lowest(lowest_), last(count - 1) {
    Bits range = highest - lowest | 1;
    shift = 8 * sizeof(Bits) - bit_length(range);
    scale = u32(count * (0x1p32f / f32(top_word(range))));
  }
  INLINE u32 top_word(Bits offset) const { return u32(offset << shift >> (8 * sizeof(Bits) - 32)); }
  INLINE u32 operator()(Bits bits) const {
    return smaller(multiply_high(top_word(bits - lowest), scale), last);
  }
};

struct BlockSort {
  const Arguments &arguments;
  Location from;
  Span span;

  // Turns the bins' counts into their first slots, unless one is crowded. Returns the largest
  // count.
  static INLINE u32 scan_bins(int groups) {
    uint4 *own = (uint4 *)bins() + warp_index() * groups * WARP + lane_index();
    u32 sum = 0, largest = 0;
#pragma unroll 1
    for (int g = 0; g < groups; g++) {
      uint4 n = own[g * WARP];
      sum += n.x + n.y + n.z + n.w;
      largest = larger(larger(largest, larger(n.x, n.y)), larger(n.z, n.w));
    }
    largest = warp_maximum(largest);
    if (lane_index() == 0) atomicMax(bins() + LARGEST_COUNT, largest);
    u32 next = block_sum().of_earlier_warps(warp_sum(sum));
    largest = bins()[LARGEST_COUNT];
    if (largest > MAX_BIN_ITEMS) return largest;
#pragma unroll 1
    for (int g = 0; g < groups; g++) {
      uint4 n = own[g * WARP];
      u32 total = n.x + n.y + n.z + n.w, end = next + warp_inclusive_sum(total), at = end - total;
      own[g * WARP] = {at, at + n.x, at + n.x + n.y, end - n.w};
      next = __shfl_sync(ALL_LANES, end, WARP - 1);
    }
    return largest;
  }

  // Writes each key at its rank within its bin. `bins()` must hold the bins' ends. If TIES_MATTER,
  // equal keys keep the order of their origins.
  INLINE void write_by_rank(BinOf bin_of) const {
    StagedTile &tile = shared().tile;
    int count = span.length();
    auto origin_of = [&](u32 slot) { return TIES_MATTER ? u32(tile.origins[slot]) : slot; };
    with_writer(arguments, OUTPUT, [&](auto put_item) {
#pragma unroll 2
      for (int slot = threadIdx.x; slot < count; slot += THREADS) {
        Key key = tile.keys[slot];
        Bits bits = bits_of(key);
        const u32 *bin = bins() + bin_of(bits);
        u32 next = smaller<u32>(bin[-1], count - WINDOW), end = bin[0];
        u32 rank = next, origin = origin_of(slot);
        auto precedes_own = [&](u32 other) {
          Bits other_bits = bits_of(tile.keys[other]);
          if constexpr (sizeof(Bits) == 4)
            return (u64(other_bits) << 32 | origin_of(other)) < (u64(bits) << 32 | origin);
          else
            return other_bits < bits | (other_bits == bits & origin_of(other) < origin);
        };
#pragma unroll
        for (int j = 0; j < WINDOW; j++) rank += precedes_own(next + j);
#pragma unroll 1
        for (next += WINDOW; next < end; next++) rank += precedes_own(next);
        put_item(span.first + rank, key, tile.values[HAS_VALUES ? origin : 0]);
      }
    });
  }

  // Sorts the bins by exchanges, and writes them. `bins()` must hold the bins' ends. A warp takes
  // the bins that end in its share of the slots, so it may have nearly a bin's keys more than its
  // share.
  template <class K = Key> INLINE void write_by_exchange(BinOf bin_of, u32 largest_bin) const {
    static_assert(MAX_BIN_ITEMS <= WARP);
    K *keys = shared().tile.keys;
    u32 count = span.length(), slot = (warp_index() + lane_index() % 2) * WARP * ITEMS;
    u32 cut = slot < count ? bins()[int(bin_of(bits_of(keys[slot]))) - 1] : count;
    u32 first = from_lane(cut, 0), end = from_lane(cut, 1);
    __syncthreads();
    if (first == end) return;
    sort_nearly_sorted<(ITEMS + 1) | 1>(keys + first, end - first, largest_bin);
    __syncwarp();
    with_writer(arguments, OUTPUT, [&](auto put_item) {
#pragma unroll 4
      for (u32 i = first + lane_index(); i < end; i += WARP)
        put_item(span.first + i, keys[i], keys[i]);
    });
  }

  // Sorts keys whose bits are from `lowest` to `highest`, and calls `before_staging()` on the way.
  // If a bin is crowded it does neither, and returns false.
  template <class Call> INLINE bool sort_by_bins(Bits lowest, Bits highest, Call before_staging) {
    StagedTile &tile = shared().tile;
    int count = span.length();
    Rounds rounds(count);
    HeldItems items;
    items.load(arguments, from, span.first, rounds);
    int groups = smaller(count / (2 * THREADS) + 1, MAX_BINS / (4 * THREADS));
    BinOf bin_of(lowest, highest, 4 * THREADS * groups);
    clear_words(tile.bins, FIRST_BIN + 4 * THREADS * groups);
    __syncthreads();
    auto bin_at = [&](int k) {
      int bin = bin_of(bits_of(items.keys[k]));
      return bins() + (rounds.has(k) ? bin : PADDING_BIN);
    };
    rounds.for_each([&](int k) { atomicAdd(bin_at(k), 1u); });
    __syncthreads();
    u32 largest_bin = scan_bins(groups);
    if (largest_bin > MAX_BIN_ITEMS) return false;
    if (threadIdx.x == 0) bins()[PADDING_BIN] = count;
    __syncthreads();
    before_staging();
    hide_from_optimizer(bin_of.scale);
    rounds.for_each([&](int k) {
      u32 slot = atomicAdd(bin_at(k), 1u);
      tile.keys[slot] = items.keys[k];
      if (TIES_MATTER) tile.origins[slot] = u16(rounds.at(k));
      if (HAS_VALUES) tile.values[rounds.at(k)] = items.values[k];
    });
    __syncthreads();
    if constexpr (CAN_COUNT && DIGITS == 4)
      write_by_exchange(bin_of, largest_bin);
    else
      write_by_rank(bin_of);
    return true;
  }

  // Bit p is set if digit p is not the same in all the tile's keys as in `sample`.
  INLINE u32 varying_digits(Bits sample) const {
    RelativeBits relative;
    Bits differences = 0;
    key_column(arguments).to_read(from, [&](const auto &keys) {
#pragma unroll 4
      for (Position i = span.first + threadIdx.x; i < span.end; i += THREADS)
        differences |= relative(get(keys, i, guard_for(arguments))) ^ sample;
    });
    u32 varying = 0;
#pragma unroll
    for (int place = 0; place < DIGITS; place++)
      varying |= u32(__syncthreads_or(byte_of(differences, place)) != 0) << place;
    return varying;
  }

  INLINE void copy() const {
    copy_column(key_column(arguments));
    if (HAS_VALUES) copy_column(value_column(arguments));
  }

  // A batch's loads are all in flight together.
  template <class Column> INLINE void copy_column(Column column) const {
    constexpr int BATCH = 8;
    using Item = typename Column::Item;
    Guard guard = guard_for(arguments);
    column.to_read(from, [&](const auto &in) {
#pragma unroll 1
      for (Position first = span.first + threadIdx.x; first < span.end; first += BATCH * THREADS) {
        Item items[BATCH];
#pragma unroll
        for (int k = 0; k < BATCH; k++)
          items[k] = convert<Item>(get(in, smaller(first + k * THREADS, span.end - 1), guard));
#pragma unroll
        for (int k = 0; k < BATCH; k++)
          if (first + k * THREADS < span.end)
            put(column.output, first + k * THREADS, items[k], guard);
      }
    });
  }

  // Bit p of `places` asks for a pass over digit p.
  INLINE void sort_by_digits(u32 places) const {
    StagedTile &tile = shared().tile;
    Location source = from;
    for (Span unsorted = span; places; places &= places - 1) {
      stage_by_digit(arguments, source, unsorted, {__ffs(places) - 1, 0}, {});
      __syncthreads();
      source = STAGED, unsorted = {0, span.length()};
    }
    with_writer(arguments, OUTPUT, [&](auto put_item) {
#pragma unroll 1
      for (int slot = threadIdx.x; slot < span.length(); slot += THREADS)
        put_item(span.first + slot, tile.keys[slot], tile.values[HAS_VALUES ? slot : 0]);
    });
  }
};
