// thrust::sequence.
#include "cub/adapters.cuh"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>

template <class O>
static void fill_sequence(const O &out, const In &in, i64 length, const Context &context) {
  auto policy = thrust::cuda::par_nosync.on(context.stream);
  if constexpr (is_same<In, CountingBeyond<In::Item>>) {
    // thrust::sequence counts in one type, and i64 would overflow.
    auto items = reader(in, context.guard);
    thrust::copy(policy, items, items + length, writer<In::Item>(out, context.guard));
  } else if constexpr (is_buffer<O> && is_integer<In::Item> && is_integer<typename O::Item>) {
    // A C++ caller would count in the buffer's own width. Integers wrap, so the items are the same.
    using T = lua::Wrapping<typename O::Item>;
    thrust::sequence(policy, out.data, out.data + length, T(in.start), T(in.step));
  } else {
    // Items that are wider than the start and the step are counted in their own width.
    using Given = decltype(in.start);
    using T = Either<is_integer<Given> && sizeof(Given) < sizeof(In::Item), In::Item, Given>;
    auto first = writer<In::Item>(out, context.guard);
    thrust::sequence(policy, first, first + length, T(in.start), T(in.step));
  }
}

static void run(const Arguments &arguments, const Context &context) {
  context.call_thrust(
      [&] { fill_sequence(arguments.out, arguments.in, arguments.length, context); });
}
