// histogram on the host.
#include "algorithms/histogram/edge_search.cuh"
#include "algorithms/histogram/even_bins.cuh"
#include "host/entry.hpp"

template <class A> static void count_items(const A &arguments, Guard guard) {
  auto count_by = [&](auto bin_of) {
    for (i64 i = 0; i < arguments.length; i++) {
      u32 bin = bin_of(get(arguments.in, i, guard));
      if (bin != NO_BIN) arguments.counts[bin]++;
    }
  };
  if constexpr (HAS_EDGES) {
    EdgeSearch<A> edges = {arguments};
    for (u32 i = 1; i <= arguments.bins; i++) edges.check_rises_to(i);
    auto first = edges.at(0), last = edges.at(arguments.bins);
    count_by([&](In::Item item) {
      auto value = edges.value_of(item);
      return value >= first && value < last ? edges.search(value, 0, arguments.span) : NO_BIN;
    });
  } else {
    count_by([&](In::Item item) { return even_bin(arguments, item); });
  }
}

HOST_ENTRY {
  __builtin_memset(arguments.counts, 0, arguments.bins * sizeof(Count));
  count_items(arguments, guard);
}
