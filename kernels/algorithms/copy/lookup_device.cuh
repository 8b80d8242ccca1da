// out[i] = in[i], where `in` applies costly functions to one buffer of 16-bit items.
//
// Such an item has only 65536 values. One launch computes the result of each, into a table in
// scratch. In a second launch each SM copies the table to shared memory, and looks up many tiles of
// items in it. So the time does not depend on the functions. Prefetching and barriers between tiles
// gain nothing.
#include "algorithms/copy/lookup_layout.h"
#include "device/tiling.cuh"

using Tile = Tiling<THREADS, VECTOR_ITEMS, VECTORS>;
using Own = Tile::BlockStriped;

struct alignas(16) Table {
  Out::Item results[LOOKUP_ENTRIES];
  u32 faults[LOOKUP_ENTRIES / WARP]; // Bit i is set if computing entry i faulted.
};

// The buffer under an iterator, with slices applied, so that both have the same positions.
template <class T> INLINE Buffer<T> buffer_under(const Buffer<T> &buffer) { return buffer; }

template <class T, class Source> INLINE auto buffer_under(const Slice<T, Source> &slice) {
  auto whole = buffer_under(slice.source);
  return decltype(whole){whole.data + slice.first, whole.length - slice.first};
}

template <class T, class Source, class Function>
INLINE auto buffer_under(const Transform<T, Source, Function> &transform) {
  return buffer_under(transform.source);
}

// The iterator's result for a buffer item that has these bits.
template <class T> INLINE T result_for(const Buffer<T> &, u16 bits, Guard &) {
  return bit_cast<T>(bits);
}

template <class T, class Source>
INLINE T result_for(const Slice<T, Source> &slice, u16 bits, Guard &guard) {
  return result_for(slice.source, bits, guard);
}

template <class T, class Source, class Function>
INLINE T result_for(const Transform<T, Source, Function> &transform, u16 bits, Guard &guard) {
  return convert<T>(transform.function(guard, result_for(transform.source, bits, guard)));
}

// Runs with a thread for each entry.
KERNEL(LOOKUP_FILL_THREADS) fill_table(ARGUMENTS) {
  Table &table = *(Table *)arguments.table;
  u32 entry = blockIdx.x * LOOKUP_FILL_THREADS + threadIdx.x;
  Guard noting = guard_for(arguments).deferring();
  table.results[entry] = convert<Out::Item>(result_for(arguments.in, u16(entry), noting));
  u32 faults = __ballot_sync(ALL_LANES, noting.has_fault);
  if (lane_index() == 0) table.faults[entry / WARP] = faults;
}

// The whole block calls this. Returns whether any entry has a fault.
INLINE bool load_table(Table &to, const Table &from) {
  for (int i = threadIdx.x; i < sizeof(Table) / sizeof(uint4); i += THREADS)
    copy_async((uint4 *)&to + i, (const uint4 *)&from + i);
  u32 faults = 0;
  for (int i = threadIdx.x; CAN_FAULT && i < LOOKUP_ENTRIES / WARP; i += THREADS)
    faults |= from.faults[i];
  await_copies();
  return __syncthreads_or(faults != 0);
}

template <class Items> INLINE bool any_faults(const Table &table, const Items &items) {
  u32 faults = 0;
#pragma unroll
  for (int k = 0; k < VECTOR_ITEMS; k++)
    faults |= table.faults[items.bits(k) / WARP] >> items.bits(k) % WARP;
  return faults & 1;
}

// The tiles start after `head` items, where the output is aligned. A tile's faults are reported
// before it is stored, since the copy may be in place.
KERNEL(THREADS, 1) look_up(ARGUMENTS) {
  Guard guard = guard_for(arguments);
  Table &table = *(Table *)shared_memory();
  bool has_faults = load_table(table, *(const Table *)arguments.table);
  if (blockIdx.x == 0 && threadIdx.x < arguments.head)
    put(arguments.out, threadIdx.x, get(arguments.in, threadIdx.x, guard), guard);

  i64 step = Tile::start(gridDim.x);
  for (i64 first = arguments.head + Tile::start(blockIdx.x); first < arguments.length;
       first += step) {
    Own own = Tile::block_striped(first, arguments.length);
    auto items = get_vectors(buffer_under(arguments.in), own);
    ThreadItemsOf<Out, Own> results = {};
    FOR_EACH_ITEM(v, k, Own) results.set(v, k, table.results[items.vectors[v].bits(k)]);
    FOR_EACH_VECTOR(v, Own) {
      if (CAN_FAULT && has_faults && any_faults(table, items.vectors[v]))
        read_again(arguments.in, own.position(v, 0), own.count(v), guard);
    }
    put_tile(arguments.out, own, results, guard);
  }
}
