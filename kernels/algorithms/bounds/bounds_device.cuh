// lower_bound and upper_bound: a binary search for each needle, in up to three stages.
//
//   table  Shared memory has every `stride`-th item. A block fills it once, for many tiles.
//   index  If the sorted input is too large for L2, an earlier launch has copied every `spacing`-th
//          item to an index that fits. The table then samples the index, which is searched next.
//   input  The search ends in the sorted input itself.
//
// The table is a binary tree, stored level by level so that the lanes' reads spread over the banks.
// With 3 levels, and samples numbered from 1:
//
//   node     0 | 1 | 2 3 | 4 5 6 7
//   sample   8 | 4 | 2 6 | 1 3 5 7
//
// It is fast because few steps leave the SM, and fewer still leave L2. Every search takes the same
// steps, with no branch, so a thread makes NEEDLES of them at once and their loads overlap.
#include "algorithms/bounds/is_before.cuh"
#include "device/machine.cuh"

#define FOR_EACH_NEEDLE(k) _Pragma("unroll") for (int k = 0; k < NEEDLES; k++)

using Position = Either<SORTED_FITS_INT, u32, i64>;

// One thread's searches, which advance in step.
struct Searches {
  const Arguments &arguments;
  Guard guard;
  Key needles[NEEDLES];
  Position bounds[NEEDLES];

  template <class In> INLINE Key key(const In &in, Position i) const {
    return convert<Key>(get(in, i, guard));
  }

  // Each bound becomes the number of the table's items that are before its needle. Node n has the
  // children 2n and 2n + 1.
  INLINE void search_table(const Key *table, int levels) {
    u32 offsets[NEEDLES]; // In bytes, which saves an instruction a step.
    FOR_EACH_NEEDLE(k) offsets[k] = sizeof(Key);
#pragma unroll 1
    for (int level = 0; level < levels; level++) {
      FOR_EACH_NEEDLE(k) {
        Key item = *(const Key *)((const u8 *)table + offsets[k]);
        offsets[k] =
            2 * offsets[k] + (is_before(arguments, item, needles[k], guard) ? sizeof(Key) : 0);
      }
    }
    FOR_EACH_NEEDLE(k) bounds[k] = offsets[k] / sizeof(Key) - (1u << levels);
  }

  // Each bound has been found among every `spacing`-th item of `in`. This finds it among all, given
  // that it is at most `limit`.
  template <class In> INLINE void refine(const In &in, Position spacing, Position limit) {
    FOR_EACH_NEEDLE(k) bounds[k] = smaller<Position>(bounds[k] * spacing, limit - (spacing - 1));
#pragma unroll 1
    for (Position left = spacing - 1; left > 0; left /= 2) {
      Position half = left - left / 2;
      Key items[NEEDLES];
      FOR_EACH_NEEDLE(k) items[k] = key(in, bounds[k] + half - 1);
      FOR_EACH_NEEDLE(k) bounds[k] += is_before(arguments, items[k], needles[k], guard) ? half : 0;
    }
  }
};

// The table samples `sampled`, which has `length` items. Its node 0 is the last item.
template <class In>
INLINE void search_tiles(const Arguments &arguments, const In &sampled, Position length) {
  Searches searches = {arguments, guard_for(arguments)};
  Key *table = (Key *)shared_memory();
  int levels = int(arguments.levels);
  Position stride = Position(arguments.stride);
#pragma unroll 4
  for (u32 node = threadIdx.x; node < 1u << levels; node += blockDim.x) {
    int height = levels - (31 - __clz(node | 1));
    i64 number = (2 * node + 1 << height >> 1) & (1u << levels) - 1;
    table[node] =
        searches.key(sampled, Position(node ? smaller<i64>(number * stride, length) : length) - 1);
  }
  __syncthreads();

  i64 tile_items = NEEDLES * blockDim.x;
  for (i64 first = blockIdx.x * tile_items; first < arguments.length;
       first += gridDim.x * tile_items) {
    // Padding repeats the last needle.
    int last = int(smaller(arguments.length - first, tile_items)) - 1;
    int own = threadIdx.x / WARP * WARP * NEEDLES + threadIdx.x % WARP;
    FOR_EACH_NEEDLE(k)
    searches.needles[k] =
        convert<Key>(get(arguments.needles, first + smaller(own + k * WARP, last), searches.guard));
    searches.search_table(table, levels);
    searches.refine(sampled, stride, length - 1);
    FOR_EACH_NEEDLE(k) {
      if (is_before(arguments, table[0], searches.needles[k], searches.guard))
        searches.bounds[k] = length;
    }
    if constexpr (HAS_INDEX)
      searches.refine(arguments.sorted, Position(arguments.spacing),
                      Position(arguments.second_length));
    FOR_EACH_NEEDLE(k) {
      if (own + k * WARP <= last)
        put(arguments.out, first + own + k * WARP, i64(searches.bounds[k]), searches.guard);
    }
  }
}

KERNEL(MAX_THREADS) find_bounds(ARGUMENTS) {
  if constexpr (HAS_INDEX)
    search_tiles(arguments, Buffer<Key>{arguments.index}, Position(arguments.sampled_length));
  else
    search_tiles(arguments, arguments.sorted, Position(arguments.sampled_length));
}
