#include "cub/adapters.cuh"

#include <thrust/execution_policy.h>
#include <thrust/fill.h>

static void run(const Arguments &arguments, const Context &context) {
  // A constant reads no memory, so the host can ask for its value.
  auto value = convert<Out::Item>(get(arguments.in, 0, context.guard));
  thrust::fill_n(thrust::cuda::par_nosync.on(context.stream),
                 writer<Out::Item>(arguments.out, context.guard), arguments.length, value);
}
