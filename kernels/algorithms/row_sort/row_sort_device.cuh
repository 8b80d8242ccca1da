// A stable merge sort of rows, which are segments of one length that fit in a block. Only the first
// `kept` items of each sorted row are written.
//
// It is faster than the segmented sort because each row has threads of its own, a power of two of
// them. So nothing is searched, and a row takes the fewest merge rounds. In shared memory a row is
// padded to SORT_ITEMS for each of its threads. With rows of 5, and SORT_ITEMS = 3:
//
//   input    |a a a a a|b b b b b|
//   staged   |a a a|a a .|b b b|b b .|
//   thread      0     1     2     3
#include "algorithms/merge_sort/group.cuh"
#include "device/prefetch.cuh"

// The block's rows. The types are parameters so that the code can name members that only some
// programs have.
template <class A, class Entry> struct Rows {
  const A &arguments;
  int shift = int(arguments.row_shift); // A row has 2^shift threads.
  i64 first = i64(blockIdx.x) * (THREADS >> shift);
  int count = int(smaller<i64>(arguments.segment_count - first, THREADS >> shift));

  // Gives a function that says where item i of the block is staged, if each row has `width` items.
  // `reciprocal` is 2^31 / width, rounded up, which gives exact quotients for numbers this small.
  INLINE auto slots(i64 width, i64 reciprocal) const {
    u32 padding = (SORT_ITEMS << shift) - u32(width);
    return [=](u32 i) { return i + multiply_high(2 * i, u32(reciprocal)) * padding; };
  }

  INLINE void stage() const {
    Guard guard = guard_for(arguments);
    i64 width = arguments.segment_length, own = first * width + threadIdx.x;
    int left = count * int(width) - threadIdx.x;
    Entry entries[SORT_ITEMS] = {};
#pragma unroll
    for (int k = 0; k < SORT_ITEMS; k++) {
      if (k * THREADS >= left) continue;
      entries[k].key = get(arguments.in, own + k * THREADS, guard);
      if constexpr (HAS_VALUES) entries[k].value = get(arguments.values, own + k * THREADS, guard);
    }
    auto slot_of = slots(width, arguments.length_reciprocal);
    Entry *staged = staged_entries<Entry>();
#pragma unroll
    for (int k = 0; k < SORT_ITEMS; k++) {
      u32 slot = slot_of(threadIdx.x + k * THREADS);
      if (slot < THREADS * SORT_ITEMS) staged[slot] = entries[k];
    }
  }

  INLINE void prefetch_later_rows() const {
    i64 items = count * arguments.segment_length;
    i64 later = first * arguments.segment_length + arguments.prefetch_distance * items;
    if (threadIdx.x == 0 && later + items <= arguments.length)
      prefetch(arguments.in, later, int(items));
  }

  INLINE void sort() const {
    auto less = [&](Key a, Key b) {
      return holds(order_of<DESCENDING>(arguments), guard_for(arguments), a, b);
    };
    int row = threadIdx.x >> shift, origin = row * (SORT_ITEMS << shift),
        own = threadIdx.x * SORT_ITEMS;
    int length = int(arguments.segment_length), end = origin + (row < count ? length : 0);
    Entry *staged = staged_entries<Entry>(), entries[SORT_ITEMS];
#pragma unroll
    for (int k = 0; k < SORT_ITEMS; k++) entries[k] = staged[own + k];
    sort_entries(
        entries, SORT_ITEMS, [&](int k) { return k < end - own; }, less);
    restage(staged, entries);
    merge_rounds(staged, end, length, less);
  }

  INLINE void write() const {
    Guard guard = guard_for(arguments);
    i64 start = first * arguments.kept;
    auto slot_of = slots(arguments.kept, arguments.kept_reciprocal);
#pragma unroll 4
    for (int i = threadIdx.x; i < count * int(arguments.kept); i += THREADS) {
      Entry entry = staged_entries<Entry>()[slot_of(i)];
      put(arguments.out, start + i, entry.key, guard);
      if constexpr (HAS_VALUES) put(arguments.values_out, start + i, entry.value, guard);
    }
  }
};

KERNEL(THREADS, BLOCKS_PER_SM) sort_rows(ARGUMENTS) {
  Rows<Arguments, Entry> rows = {arguments};
  rows.stage();
  rows.prefetch_later_rows();
  __syncthreads();
  rows.sort();
  __syncthreads();
  rows.write();
}
