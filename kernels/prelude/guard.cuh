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
//
// A guard that `defers` only notes that there was a fault. Its owner must then compute the same
// items again with one that does not. Noting costs no branch, so the loads and the arithmetic of
// neighbouring items can overlap.
struct Guard {
  FaultLatch *latch;
  u64 call;
  u32 trips = 0;
  bool defers = false;
  mutable bool has_fault = false;
  bool uses_late_part = false; // A function has used one of its conditional arguments.
  bool is_quick = false;       // Functions may use their quick forms (kernels/expr/function.h).

  INLINE Guard deferring() const { return {latch, call, 0, true}; }
  INLINE Guard reporting() const { return {latch, call}; }

  INLINE void fail(int kind, i64 a = 0, i64 b = 0, i64 c = 0, i64 d = 0) const {
    if (REPORT_FAULTS && defers) has_fault = true;
    if (REPORT_FAULTS && !defers) report_fault(latch, call, kind, a, b, c, d);
  }

  // A deferring guard notes the fault with no branch, which keeps `has_fault` in a predicate.
  INLINE bool check_position(bool is_inside, i64 position, i64 length) const {
    if (!CHECK_BOUNDS) return true;
    if (REPORT_FAULTS && defers)
      has_fault |= !is_inside;
    else if (!is_inside)
      fail(FAULT_POSITION, position, length);
    return is_inside;
  }

  INLINE bool in_bounds(i64 position, i64 length) const {
    return check_position(u64(position) < u64(length), position, length);
  }

  // The same for an i32, in one 32-bit comparison. Its limit is computed once for all items.
  INLINE bool in_bounds(i32 position, i64 length) const {
    return check_position(u32(position) < u32(smaller<i64>(length, 1ll << 31)), position, length);
  }
  INLINE bool in_bounds(u32 position, i64 length) const { return in_bounds(i64(position), length); }

  // Counts a trip of a loop, and returns false if the function must give up. Once one item has
  // passed the limit, the call's other items stop early too. Otherwise a large call would take very
  // long to fail.
  INLINE bool trip() {
    if (!REPORT_FAULTS || ++trips % TRIPS_BETWEEN_POLLS != 1 || trips == 1) return true;
    volatile u64 &endless_call = latch->endless_call;
    if (trips > MAX_LOOP_TRIPS) {
      reporting().fail(FAULT_ENDLESS_LOOP);
      endless_call = call;
    }
    if (trips <= MAX_LOOP_TRIPS && endless_call != call) return true;
    trips--; // So that a calling function's next trip polls again, and gives up too.
    return false;
  }
};

template <class T> struct Outcome {
  T result;
  bool has_fault;
};

template <class Function, class... T>
OUTLINED Outcome<typename Function::Result> evaluate(const Function &function, Guard guard,
                                                     T... arguments) {
  auto result = function.body(guard, arguments...);
  return {result, guard.has_fault};
}

// Calls a function that is too large to inline. The guard goes by value, to stay in registers.
template <class Function, class... T>
INLINE auto call_outlined(const Function &function, Guard &guard, T... arguments) {
  auto outcome = evaluate(function, guard, arguments...);
  if (Function::CAN_FAULT) guard.has_fault = outcome.has_fault;
  return outcome.result;
}

template <class A> INLINE Guard guard_for(const A &arguments) {
  return {arguments.faults, u64(arguments.call)};
}
