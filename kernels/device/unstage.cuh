// Writes items from shared memory to the output, in whole, aligned lines.
#pragma once

#include "device/thread_tile.cuh"
#include "device/warp.cuh"

// Threads are shifted so that a warp's stores fall in as few lines as they can.
template <class T>
INLINE void write_items(const Arguments &arguments, const T *staged, int first, int count,
                        i64 start) {
  int lead = u32(start + arguments.skew) % WARP;
  int from = int(threadIdx.x) - lead;
#pragma unroll 4
  for (int i = from < 0 ? from + THREADS : from; i < count; i += THREADS)
    put(arguments.out, start + i, staged[first + i], guard_for(arguments));
}

// Small items leave as aligned 16-byte runs, with the few at either end on their own.
template <class T>
INLINE void write_runs(const Arguments &arguments, const T *staged, int first, int count,
                       i64 start) {
  using OneRun = Share<16 / sizeof(T), 1, 0>;
  constexpr u32 N = OneRun::RUN;
  Guard guard = guard_for(arguments);
  int head = smaller<int>(count, -u32(start + arguments.skew) % N), runs = (count - head) / N;
  int edge = threadIdx.x + (int(threadIdx.x) < head ? 0 : runs * N);
  if (edge < count) put(arguments.out, start + edge, staged[first + edge], guard);
  const uint4 *chunks = (const uint4 *)staged + (first + head) / N;
  for (int r = threadIdx.x; r < runs; r += THREADS) {
    uint4 run = straddle(chunks[r], chunks[r + 1], (first + head) % N * sizeof(T));
    store_runs(arguments.out, OneRun{start + head + r * i64(N), N}, bit_cast<Runs<T, OneRun>>(run),
               guard);
  }
}

// Writes `count` staged items, from `first` on, to the output from `start` on.
template <class T>
INLINE void write_staged(const Arguments &arguments, const T *staged, int first, int count,
                         i64 start) {
  if constexpr (WRITE_RUNS)
    write_runs(arguments, staged, first, count, start);
  else
    write_items(arguments, staged, first, count, start);
}
