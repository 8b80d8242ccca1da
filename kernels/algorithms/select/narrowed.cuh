// A predicate on bytes that is written in C++ holds its limits as bytes. Holding 64-bit Lua
// integers instead costs CUB's select seven more registers and a sixth of its speed. So it is
// compiled both ways, and each call takes the narrow one if the captured values allow it.
#pragma once

#include "cub/adapters.cuh"

template <class Function, class T> struct Narrowed {
  struct Words {
    i64 words[Function::VALUES];
  };
  T values[Function::VALUES];

  // False if a value does not fit.
  bool take(const Function &function) {
    Words wide = bit_cast<Words>(function);
    for (int i = 0; i < Function::VALUES; i++) {
      values[i] = T(wide.words[i]);
      if (values[i] != wide.words[i]) return false;
    }
    return true;
  }

  INLINE auto operator()(Guard &guard, T item) const {
    Words wide;
    for (int i = 0; i < Function::VALUES; i++) wide.words[i] = values[i];
    return bit_cast<Function>(wide)(guard, item);
  }
};

// Calls `use` with a functor for CUB.
template <class T, class Function, class Use>
void with_predicate(const Function &function, Guard guard, Use use) {
  if constexpr (sizeof(T) == 1 && is_integer<T> && sizeof(Function) == 8 * Function::VALUES) {
    Narrowed<Function, T> narrowed;
    if (narrowed.take(function)) return use(functor<bool, T>(narrowed, guard));
  }
  use(functor<bool, T>(function, guard));
}
