// thrust::fill_n.
#include "cub/adapters.cuh"

#include <thrust/execution_policy.h>
#include <thrust/fill.h>

static void run(const Arguments &arguments, const Context &context) {
  // A constant reads no memory, so its value can be read here, on the host.
  auto value = to_cub(convert<Out::Item>(get(arguments.in, 0, context.guard)));
  context.call_thrust([&] {
    thrust::fill_n(thrust::cuda::par_nosync.on(context.stream),
                   writer<Out::Item>(arguments.out, context.guard), arguments.length, value);
  });
}
