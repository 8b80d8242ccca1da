// A reduction of short segments of one length, which vectors are chosen to divide. A group of LANES
// neighbouring lanes takes each such row. The operator must be commutative.
//
// Equal rows need no balancing. So there is no search and no scan, and nothing passes between
// warps. The program defines `Fold`, as for reduce_segments.cuh.
#pragma once

#include "device/tiling.cuh"

using Own = ThreadTile<VECTOR_ITEMS, VECTORS, LANES * VECTOR_ITEMS>;

// The total of this lane's vectors of a row. Every lane has one, unless `length` is 0.
INLINE Fold::Subtotal reduce_own_vectors(const Arguments &arguments, Fold fold, i64 start,
                                         int length) {
  Partial<Fold::Subtotal> running = {};
#pragma unroll 1
  for (int offset = threadIdx.x % LANES * VECTOR_ITEMS; offset < length;
       offset += VECTORS * Own::STRIDE) {
    Own own = {start + offset, smaller<int>(length - offset, Own::SPAN)};
    Fold::Subtotal total;
    load_tile(arguments.in, own, guard_for(arguments)).for_all([&](int v, int k, auto item) {
      auto subtotal = fold.subtotal(item, offset + v * Own::STRIDE + k);
      total = v + k == 0 ? subtotal : fold(total, subtotal);
    });
    running = join_partials(fold, running, {total, true});
  }
  return running.total;
}

KERNEL(THREADS) reduce_rows(ARGUMENTS) {
  Fold fold = {arguments};
  fill_tables(arguments.in, guard_for(arguments));
  i64 row = i64(blockIdx.x) * (THREADS / LANES) + threadIdx.x / LANES;
  int length = row < arguments.segment_count ? int(arguments.segment_length) : 0;
  i64 start = row * length;
  Fold::Subtotal total = reduce_own_vectors(arguments, fold, start, length);
#pragma unroll
  for (int distance = 1; distance < LANES; distance *= 2)
    total = fold.in_any_order()(total, from_lane(total, lane_index() ^ distance));
  if (length > 0 && threadIdx.x % LANES == 0)
    fold.store(row, {start, start + length}, {fold.widen(total, start), true});
}
