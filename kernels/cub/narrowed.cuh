// Passes a predicate on bytes to CUB with its captured values as bytes, as C++ code would hold
// them. Captured 64-bit Lua integers cost CUB's select seven more registers and a sixth of its
// speed. So both forms are compiled, and a call uses the narrow one if its captured values fit.
#pragma once

#include "cub/adapters.cuh"

template <class Function, class T> struct Narrowed {
  struct Words {
    i64 words[Function::VALUES];
  };
  T values[Function::VALUES];

  // Narrows the function's captured values. Returns false if one does not fit in T.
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
