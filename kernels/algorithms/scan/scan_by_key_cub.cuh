// cub::DeviceScan's scans by key. They accumulate in the type of their values, so the items are
// read as totals.
#include "cub/fold.cuh"
#include "prelude/keys.cuh"

#include <cub/device/device_scan.cuh>

// InclusiveScanByKey takes no initial value, so this output joins it to each result.
struct OutputAfterInit {
  using Item = Total;
  Arguments arguments;
  INLINE void put(i64 i, Total total, Guard &guard) const {
    ::put(arguments.out, i, Join{arguments}(initial(arguments).total, total), guard);
  }
};

template <class A> static void scan(const A &arguments, const Context &context) {
  using Key = Keys::Item;
  Guard guard = context.guard;
  auto keys = reader(arguments.keys, guard);
  auto in = reader_as<Total>(arguments.in, guard);
  auto join = operator_for_cub<false>(arguments, guard);
  auto equal = functor<bool, Key, Key>(equal_of(arguments), guard);
  auto out = [&] {
    if constexpr (HAS_INIT && !EXCLUSIVE)
      return writer<Total>(OutputAfterInit{arguments}, guard);
    else
      return writer<Total>(arguments.out, guard);
  }();
  NumItems length = arguments.length;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (EXCLUSIVE)
      return cub::DeviceScan::ExclusiveScanByKey(storage, bytes, keys, in, out, join,
                                                 initial_for_cub(arguments), length, equal,
                                                 context.stream);
    else
      return cub::DeviceScan::InclusiveScanByKey(storage, bytes, keys, in, out, join, length, equal,
                                                 context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) { scan(arguments, context); }
