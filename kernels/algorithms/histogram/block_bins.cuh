// How a block finds its items' bins.
#pragma once

#include "algorithms/histogram/edge_search.cuh"
#include "algorithms/histogram/even_bins.cuh"
#include "device/machine.cuh"

template <class A> struct EvenBins {
  const A &arguments;
  INLINE EvenBins(const A &arguments, void *) : arguments(arguments) {}
  template <class T> INLINE u32 operator()(T item) const { return even_bin(arguments, item); }
};

// A search starts in a table in shared memory, which has every `span`-th edge: all of them, unless
// they are very many. The table is a tree in which node n has the children 2n and 2n + 1. In sorted
// order, the edges that the first steps read would all lie in one bank.
template <class A> struct SearchedBins {
  using Value = typename EdgeSearch<A>::Value;
  EdgeSearch<A> edges;
  Value *tree;
  Value first, last;

  // The whole grid calls this, and so checks the edges. The table is ready after a barrier.
  INLINE SearchedBins(const A &arguments, void *table) : edges{arguments}, tree((Value *)table) {
    u32 bins = u32(arguments.bins), levels = u32(arguments.levels);
    first = edges.at(0), last = edges.at(bins);
    for (u32 node = threadIdx.x + 1; node < 1u << levels; node += THREADS) {
      u32 height = levels - 1 - (31 - __clz(node));
      u32 number = (2 * node + 1 << height) - (1u << levels);
      tree[node] = edges.at(smaller(number * u32(arguments.span), bins));
    }
    for (u32 i = blockIdx.x * THREADS + threadIdx.x; i < bins; i += gridDim.x * THREADS)
      edges.check_rises_to(i + 1);
  }

  template <class T> INLINE u32 operator()(T item) const {
    Value value = edges.value_of(item);
    if (!(value >= first && value < last)) return NO_BIN;
    u32 node = 1, nodes = 1u << edges.arguments.levels, span = u32(edges.arguments.span);
#pragma unroll 1
    while (node < nodes) node = 2 * node + (tree[node] <= value);
    return edges.search(value, (node - nodes) * span, span);
  }
};

using Bins = Either<HAS_EDGES != 0, SearchedBins<Arguments>, EvenBins<Arguments>>;
