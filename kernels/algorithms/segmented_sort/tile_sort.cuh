// Sorts all the segments, and pieces of segments, in one tile.
//
// Each thread first sorts the pieces among its own entries. Rounds then merge neighbouring groups
// of threads, which double in size. Only the segment that crosses a group's middle needs merging,
// so entries carry no segment numbers, and threads outside that segment rest.
//
// The rounds stop once half a group can hold any segment. What is left then are the segments that
// cross from one group to the next, and one round with the groups shifted by half merges those.
#pragma once

#include "algorithms/segmented_sort/cuts.cuh"
#include "device/count_between.cuh"
#include "device/prefetch.cuh"

static_assert(SORT_ITEMS < 32 && SORT_THREADS * SORT_ITEMS <= 0xffff);

struct TileMemory {
  TileHeader header;
  Crossing crossings[SORT_THREADS];
  INLINE Entry *entries() { return (Entry *)(this + 1); }
};
INLINE TileMemory &tile_memory() { return *(TileMemory *)shared_memory(); }

// How segments divide a thread's entries.
struct Pieces {
  u32 heads = ~0u; // Bit k is set if entry k starts a segment, or lies past the tile's end.
  u32 longest = 0;
  u32 crossed = 0; // How many boundaries between threads the first entry's segment crosses.
};

struct TileSort {
  const Arguments &arguments;
  Cut left, right;
  i64 first;
  int count;

  INLINE TileSort(const Arguments &arguments_)
      : arguments(arguments_), left(cuts_of(arguments)[blockIdx.x]),
        right(cuts_of(arguments)[blockIdx.x + 1]), first(position_of(arguments, left, blockIdx.x)),
        count(int(position_of(arguments, right, blockIdx.x + 1) - first)) {}

  static INLINE int own() { return threadIdx.x * SORT_ITEMS; }
  INLINE int within_tile(i64 position) const { return count_between(first, position, count); }

  INLINE auto less() const {
    return [&arguments = arguments](Key a, Key b) {
      return holds(order_of<DESCENDING>(arguments), guard_for(arguments), a, b);
    };
  }

  INLINE void prefetch_later_tile() const {
    i64 later = blockIdx.x + arguments.prefetch_distance;
    if (threadIdx.x != SORT_THREADS - 1 || later + 1 >= gridDim.x) return;
    prefetch(arguments.in, later * arguments.tile_items, int(arguments.tile_items));
    i64 low = cuts_of(arguments)[later].segment, high = cuts_of(arguments)[later + 1].segment;
    prefetch(arguments.segments, low, int(smaller(high - low, arguments.tile_items)));
  }

  // Each thread searches for its own segments, so a run of empty ones costs only its logarithm.
  // Segments are numbered from the left cut's. The later ones start in or near the tile.
  INLINE Pieces find_pieces() const {
    using Number = Either<HAS_MANY_SEGMENTS != 0, i64, int>;
    Pieces pieces;
    if (own() >= count) return pieces;
    Number last = Number(right.segment - left.segment);
    auto start_of = [&](Number n) {
      return int(smaller<u32>(offset_at(arguments, left.segment + n) - first, count));
    };
    auto end_of = [&](Number n) { return n < last ? start_of(n + 1) : count; };
    auto begun_by = [&](int at) { return [&, at](Number n) { return start_of(n) <= at; }; };

    Number segment = last_begun<Number>(0, last, begun_by(own()));
    int start = segment ? smaller(start_of(segment), own()) : 0,
        at = larger(end_of(segment), own() + 1);
    int end = smaller(own() + SORT_ITEMS, count);
    tile_memory().crossings[threadIdx.x] = {u16(start), u16(at)};
    pieces = {~0u << (end - own()), u32(smaller(at, end) - own()),
              u32(at - 1) / SORT_ITEMS - u32(start) / SORT_ITEMS};
    while (at < end) {
      int next = end_of(++segment);
      if (next <= at) {
        segment = last_begun_nearby(segment, last, begun_by(at));
        next = larger(end_of(segment), at + 1);
      }
      pieces.heads |= 1u << (at - own());
      pieces.longest = larger<u32>(pieces.longest, smaller(next, end) - at);
      at = next;
    }
    return pieces;
  }

  // Merges the segment that crosses the boundary before thread `middle`, as far as `half` threads
  // to each side.
  INLINE void merge_across(int middle, int half, bool is_within_warp) const {
    auto wait_for_others = [&] { is_within_warp ? __syncwarp() : __syncthreads(); };
    Entry *staged = tile_memory().entries(), entries[SORT_ITEMS];
    int boundary = middle * SORT_ITEMS;
    Crossing crossing = boundary < count ? tile_memory().crossings[middle] : Crossing{};
    int start = larger<int>(crossing.start, boundary - half * SORT_ITEMS);
    int end = smaller<int>(crossing.end, boundary + half * SORT_ITEMS);
    int from = larger(own(), start);
    int merged = start < boundary ? smaller(own() + SORT_ITEMS, end) - from : 0;
    wait_for_others();
    if (merged > 0)
      merge_entries(staged, {start, boundary - start}, {boundary, end - boundary}, from - start,
                    entries, less());
    wait_for_others();
    if (merged <= 0) return;
#pragma unroll
    for (int k = 0; k < SORT_ITEMS; k++)
      if (k < merged) staged[from + k] = entries[k];
  }

  // All the rounds. No segment crosses more than `crossed` boundaries between threads.
  INLINE void merge_threads(int crossed) const {
    for (int half = 1, shift = 0; crossed > 0;) {
      int middle = ((threadIdx.x + shift) & -2 * half) + half - shift;
      merge_across(middle, half, !shift && 2 * half <= WARP);
      if (shift || 2 * half * SORT_ITEMS >= count) break;
      if (half < crossed)
        half *= 2;
      else
        shift = half;
    }
  }

  // The pieces of long segments, at the tile's two ends, go where their passes start.
  INLINE void write() const {
    int warp_start = warp_index() * WARP * SORT_ITEMS, from = 0;
#pragma unroll 1
    for (int part = 0; part < 3; part++) {
      int to = part == 0   ? within_tile(left.end)
               : part == 1 ? larger(from, within_tile(right.start))
                           : count;
      int passes = part == 0 ? left.passes : part == 1 ? 0 : right.passes;
      int low = larger(from, warp_start), high = smaller(to, warp_start + WARP * SORT_ITEMS);
      if (low < high)
        group_of({arguments, first, first + count, passes})
            .write<SORT_ITEMS>(low, high - low, tile_memory().entries() + low);
      from = to;
    }
  }

  INLINE void run() const {
    TileMemory &memory = tile_memory();
    Entry *staged = memory.entries(), entries[SORT_ITEMS];
    int skew = skew_of(arguments.in, first) & MAX_SKEW<Entry>;
    stage_input(arguments, first, count, staged + skew);
    prefetch_later_tile();
    Pieces pieces = find_pieces();
    u32 longest = uniform(warp_maximum(pieces.longest)), crossed = warp_maximum(pieces.crossed);
    if (lane_index() == 0) memory.header.max_crossed[warp_index()] = crossed;
    await_copies();
    __syncthreads();
#pragma unroll
    for (int k = 0; k < SORT_ITEMS; k++) entries[k] = staged[skew + own() + k];
    sort_entries(
        entries, longest > 1 ? longest : 0, [&](int k) { return !(pieces.heads >> k & 1); },
        less());
    __syncthreads();
    restage(staged, entries);
    crossed = lane_index() < SORT_THREADS / WARP ? memory.header.max_crossed[lane_index()] : 0;
    merge_threads(uniform(warp_maximum(crossed)));
    __syncwarp();
    write();
  }
};
