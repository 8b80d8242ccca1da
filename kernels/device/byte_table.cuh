// A byte has only 256 values. So a costly function of a byte is computed once for each value, into
// shared memory, and the items look up their results. That also leaves fewer copies of the function
// to compile. closure_is_tabulated in kernels/expr/iterator_facts.h decides which functions.
#pragma once

#include "device/thread_tile.cuh"

template <class T, class Function> struct ByteTable {
  using Result = Either<is_boolean<T>, bool, T>; // The compiler knows that a bool is 0 or 1.
  Result results[256];
  bool faults[Function::CAN_FAULT ? 256 : 1]; // A fault counts only if that byte occurs.
  bool has_faults;

  static INLINE ByteTable &of_block() { return static_shared_memory<ByteTable>(); }

  // The whole block calls this.
  template <class Byte> INLINE void fill(const Function &function, Guard guard) {
    bool has_fault = false;
#pragma unroll 1
    for (int bits = threadIdx.x; bits < 256; bits += blockDim.x) {
      Guard noting = guard.deferring();
      results[bits] = convert<Result>(function(noting, bit_cast<Byte>(u8(bits))));
      if (Function::CAN_FAULT) has_fault |= faults[bits] = noting.has_fault;
    }
    has_fault = __syncthreads_or(has_fault);
    if (!Function::CAN_FAULT) return;
    if (threadIdx.x == 0) has_faults = has_fault;
    __syncthreads();
  }

  template <class Byte, class Own>
  INLINE void note_faults(const ThreadItems<Byte, Own> &bytes, Guard &guard) const {
    if constexpr (Function::CAN_FAULT)
      if (has_faults) FOR_EACH_ITEM(v, k, Own) guard.has_fault |= faults[bytes.vectors[v].bits(k)];
  }
};

// Fills the tables of all that load_tile reads through an iterator. If the plan has set the
// program's `fills_tables`, the whole block must call this for each input before it loads any.
template <class In> INLINE void fill_tables(const In &, Guard) {}

template <class T, class Source, class Function>
INLINE void fill_tables(const Transform<T, Source, Function> &transform, Guard guard) {
  using Byte = typename Source::Item;
  fill_tables(transform.source, guard);
  if constexpr (Function::IS_TABULATED)
    ByteTable<T, Function>::of_block().template fill<Byte>(transform.function, guard);
}

template <class T, class Source>
INLINE void fill_tables(const Slice<T, Source> &slice, Guard guard) {
  fill_tables(slice.source, guard);
}

template <class T, class Source, class Indices>
INLINE void fill_tables(const Permutation<T, Source, Indices> &permutation, Guard guard) {
  fill_tables(permutation.indices, guard);
}

template <class T, class First, class... Rest>
INLINE void fill_tables(const Parts<T, First, Rest...> &parts, Guard guard) {
  fill_tables(parts.first, guard);
  if constexpr (sizeof...(Rest) > 0) fill_tables(parts.rest, guard);
}

template <class T, class... Sources>
INLINE void fill_tables(const Zip<T, Sources...> &zip, Guard guard) {
  fill_tables(zip.parts, guard);
}
