// A counting sort, for integers with no values that span at most MAX_COUNTED_VALUES. It reads the
// keys once, and writes the output from their counts.
//
// The counts are in groups of RADIX, and each group has its total too. So a block finds its place
// in the output from two short scans, and no phase has to scan all the counts.
#pragma once

#include "algorithms/radix_sort/survey.cuh"

struct Counts {
  Position of_groups[RADIX], of_values[MAX_COUNTED_VALUES];
};

// The counting sort. It is a template so that it is compiled only for integers.
template <class Integer> struct CountingSort {
  const Arguments &arguments;
  Bits lowest;
  int groups;

  INLINE Counts &counts() const { return *(Counts *)arguments.counts; }

  // Counts the values of some groups, in one block's part of the keys.
  INLINE void count_slice(int first_group, int slice_groups, u32 block, u32 blocks) const {
    u32 *counters = shared().words, size = slice_groups * RADIX;
    Bits first = lowest + first_group * RADIX;
    __syncthreads();
    clear_words(counters, size);
    __syncthreads();
    read_keys(arguments, block, blocks, [&](const auto &, ReadingOwn own, const auto &keys) {
      FOR_EACH_ITEM(v, k, ReadingOwn) {
        u32 value = u32(bits_of(keys.at(v, k)) - first);
        if (own.has(v, k) && (DIGITS == 1 || value < size)) atomicAdd(counters + value, 1u);
      }
    });
  }

  INLINE void add_slice(int first_group, int slice_groups) const {
    for (int g = warp_index(); g < slice_groups; g += WARPS) {
      u32 total = 0;
#pragma unroll
      for (int j = 0; j < RADIX; j += WARP) {
        int i = g * RADIX + j + lane_index();
        u32 count = shared().words[i];
        if (count) add_relaxed(counts().of_values + first_group * RADIX + i, Position(count));
        total += count;
      }
      total = warp_sum(total);
      if (total && lane_index() == 0)
        add_relaxed(counts().of_groups + first_group + g, Position(total));
    }
  }

  // If the counters do not all fit in shared memory, they are cut into slices. Neighbouring blocks
  // then count different slices of the same keys, which they find in L2.
  INLINE void count() const {
    int slices = (groups - 1) / (WORK_WORDS / RADIX) + 1, slice_groups = (groups - 1) / slices + 1;
    u32 parts = larger(gridDim.x / slices, 1u);
    for (u32 task = blockIdx.x; task < parts * slices; task += gridDim.x) {
      int first_group = task % slices * slice_groups;
      int own_groups = smaller(slice_groups, groups - first_group);
      count_slice(first_group, own_groups, task / slices, parts);
      barrier().wait();
      add_slice(first_group, own_groups);
    }
    if (blockIdx.x >= parts * slices) barrier().wait();
  }

  // Follows rising positions through a group's values, whose ends are in shared memory.
  struct Cursor {
    Bits first_bits;
    int value = 0;
    Position end = 0;

    INLINE Integer at(Position position) {
      const Position *ends = shared().header.per_digit;
      if (position >= end) {
        value = 0;
#pragma unroll
        for (int step = RADIX / 2; step > 0; step /= 2)
          if (ends[value + step - 1] <= position) value += step;
        end = ends[value];
      }
      return Integer((first_bits + value) ^ FLIPPED_BITS<DESCENDING != 0, Integer>);
    }
  };

  // Writes a part of one group. Vectors start where the output is aligned.
  INLINE void write_span(Span span, int group) const {
    using Own = ThreadTile<16 / sizeof(Integer), 1, 0>;
    constexpr int N = Own::VECTOR_ITEMS;
    Cursor cursor = {lowest + group * RADIX};
    Position head = smaller<Position>(-(span.first + arguments.skew) & (N - 1), span.length());
    if (threadIdx.x < head)
      put(arguments.out, span.first + threadIdx.x, cursor.at(span.first + threadIdx.x),
          guard_for(arguments));
    for (Position first = span.first + head + threadIdx.x * N; first < span.end;
         first += THREADS * N) {
      ThreadItems<Integer, Own> items = {};
      Integer item = cursor.at(first);
      if (first + N <= cursor.end) {
        FOR_EACH_ITEM(v, k, Own) items.set(v, k, item);
      } else {
        FOR_EACH_ITEM(v, k, Own) items.set(v, k, cursor.at(first + k));
      }
      put_tile(arguments.out, Own::between(first, span.end), items, guard_for(arguments));
    }
  }

  // The output is cut at the groups' ends and at every multiple of `chunk`, and the pieces are
  // dealt to the blocks. Piece number t lies in some group g and in chunk t - g:
  //
  //   groups  |   0   |       1       |   2   |
  //   chunks  |     0     |       1       | 2 |
  //   pieces  |   0   | 1 |     2     | 3 | 4 |
  INLINE void write() const {
    Position length = arguments.length, chunk = arguments.chunk_items;
    Position own_count = threadIdx.x < groups ? counts().of_groups[threadIdx.x] : 0;
    Position own_start = block_sum().of_earlier_threads(own_count), own_end = own_start + own_count;
    Position last_piece = threadIdx.x + own_end / chunk, *cuts = shared().header.cuts;
    for (Position piece = blockIdx.x; piece < groups + length / chunk; piece += gridDim.x) {
      int group = __syncthreads_count(last_piece < piece);
      if (group >= groups) return;
      if (threadIdx.x == group) cuts[0] = own_start, cuts[1] = own_end;
      Position count = threadIdx.x < RADIX ? counts().of_values[group * RADIX + threadIdx.x] : 0;
      Position end = block_sum().of_earlier_threads(count) + count;
      if (threadIdx.x < RADIX) shared().header.per_digit[threadIdx.x] = cuts[0] + end;
      Span span = {larger(cuts[0], (piece - group) * chunk),
                   smaller(cuts[1], (piece - group + 1) * chunk)};
      __syncthreads();
      span.end = smaller(span.end, length); // As in scatter_tile, the keys may have changed.
      if (span.first < span.end) write_span(span, group);
    }
  }

  INLINE void run() const {
    clear_with_grid((Position *)arguments.counts, RADIX + groups * RADIX);
    barrier().arrive();
    count();
    barrier().sync();
    write();
  }
};
