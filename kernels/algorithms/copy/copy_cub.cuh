// thrust::copy_n.
#include "cub/adapters.cuh"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>

static void run(const Arguments &arguments, const Context &context) {
  context.call_thrust([&] {
    thrust::copy_n(thrust::cuda::par_nosync.on(context.stream), reader(arguments.in, context.guard),
                   arguments.length, writer<In::Item>(arguments.out, context.guard));
  });
}
