// How generated code reports a fault. It never traps, since that would end the process's use of the
// GPU. It records the fault, continues with a dummy value, and finishes its tile, so that no other
// tile waits for ever.
#pragma once

#include "prelude/interface.h"
#include "prelude/items.cuh"

#ifdef __CUDA_ARCH__
#define RARELY_CALLED __device__ __noinline__
constexpr u32 TRIPS_BETWEEN_POLLS = 1024;
#else
#define RARELY_CALLED INLINE
constexpr u32 TRIPS_BETWEEN_POLLS = 16;
#endif

// Records a fault, unless one has been recorded already.
static RARELY_CALLED void report_fault(FaultLatch *latch, u64 call, int kind, i64 a, i64 b, i64 c,
                                       i64 d) {
  if (*(volatile u64 *)&latch->claimed) return;
#ifdef __CUDA_ARCH__
  if (atomicExch(&latch->claimed, 1ull)) return;
#else
  latch->claimed = 1;
#endif
  *latch->report = {kind, call, {a, b, c, d}};
}

// Accompanies one item through iterators and functions, to report its faults and count its loop
// trips.
struct Guard {
  FaultLatch *latch;
  u64 call;
  u32 trips = 0;

  INLINE void fail(int kind, i64 a = 0, i64 b = 0, i64 c = 0, i64 d = 0) const {
    if (REPORT_FAULTS) report_fault(latch, call, kind, a, b, c, d);
  }

  INLINE bool in_bounds(i64 position, i64 length) const {
    if (!CHECK_BOUNDS || u64(position) < u64(length)) return true;
    fail(FAULT_POSITION, position, length);
    return false;
  }

  // Counts a trip of a loop, and returns false if the function must give up. Once one item has
  // passed the limit, the call's other items stop early too. Otherwise a large call would take very
  // long to fail.
  INLINE bool trip() {
    if (!REPORT_FAULTS || ++trips % TRIPS_BETWEEN_POLLS != 1 || trips == 1) return true;
    volatile u64 &endless_call = latch->endless_call;
    if (trips > MAX_LOOP_TRIPS) {
      fail(FAULT_ENDLESS_LOOP);
      endless_call = call;
    }
    if (trips <= MAX_LOOP_TRIPS && endless_call != call) return true;
    trips--; // So that a calling function's next trip polls again, and gives up too.
    return false;
  }
};

template <class A> INLINE Guard guard_for(const A &arguments) {
  return {arguments.faults, u64(arguments.call)};
}
