// Calls a device function on the items of a thread tile, in its quick form if they allow that.
#pragma once

#include "device/preload.cuh"

// How a lazy tile refers to a function. One that computes a divisor is copied into registers: only
// then does the compiler see that the divisor's reciprocal is the same for all items.
template <class Function, bool = Function::COMPUTES_DIVISOR> struct HeldFunction {
  const Function *function;
  HeldFunction() = default;
  INLINE HeldFunction(const Function &held) : function(&held) {}
  INLINE const Function &operator*() const { return *function; }
};

template <class Function> struct HeldFunction<Function, true> {
  Function function;
  INLINE const Function &operator*() const { return function; }
};

// Calls a function on item (v, k) of a thread tile, with a deferring guard. Padding gets a result
// too if that is safe, which is cheaper than a bounds test.
template <class Function, class Own, class T>
INLINE auto apply(const Function &function, const Preloaded<Function, Own> &preloaded, Own own,
                  int v, int k, T item, Guard &guard) {
  if (!Function::IS_SAFE_ON_ANY_ITEM && !own.has(v, k)) return typename Function::Result{};
  guard.trips = 0;
  return function(guard, item, preloaded.reads(v, k));
}

template <u64 COUNTERS, int K = 0, class T> INLINE bool has_small_counters(T item) {
  if constexpr (COUNTERS >> K == 0) {
    return true;
  } else {
    if constexpr (COUNTERS >> K & 1)
      if (u64(field<K>(item)) > MAX_QUICK_TERM) return false;
    return has_small_counters<COUNTERS, K + 1>(item);
  }
}

// The vectors in which a function may use its quick form, on the items `argument(v, k)`. If a
// counter's first two values are small then so is its step, and the counter cannot wrap before its
// last value.
template <class Own, class Function, class Arguments>
INLINE VectorMask quick_vectors(const Function &function, const Preloaded<Function, Own> &preloaded,
                                Arguments argument) {
  constexpr int N = Own::VECTOR_ITEMS, V = Own::VECTORS;
  bool allows = function.has_small_values();
  if constexpr (constexpr u64 COUNTERS = Function::QUICK_COUNTERS)
    allows &= has_small_counters<COUNTERS>(argument(0, 0)) &
              has_small_counters<COUNTERS>(argument(N == 1 && V > 1, N > 1)) &
              has_small_counters<COUNTERS>(argument(V - 1, N - 1));
  return allows ? preloaded.ready : 0;
}

// Runs `body`, which applies functions with this guard. It is compiled once for each form, so that
// one test serves all its items.
//
// Without its preloads, a function's other form has a load and a test for each read, and a copy of
// that for each item would take seconds to compile. So such a program runs `outlined` instead.
// That takes a dummy argument, so that it is a template, and other programs do not compile it.
template <class Body, class Outlined>
INLINE void in_best_form(bool allows_quick, Guard &guard, Body body, Outlined outlined) {
  if constexpr (HAS_QUICK_FORMS) {
    if (allows_quick) {
      guard.is_quick = true;
      body();
      guard.is_quick = false;
      return;
    }
  }
  if constexpr (HAS_PRELOADS)
    outlined(Index<0>{});
  else
    body();
}
