// thrust::mismatch, which waits for its result.
#include "algorithms/equal/agreement.cuh"
#include "cub/adapters.cuh"

#include <thrust/execution_policy.h>
#include <thrust/mismatch.h>

static void run(const Arguments &arguments, const Context &context) {
  context.call_thrust([&] {
    auto left = reader(arguments.left, context.guard);
    auto found =
        thrust::mismatch(thrust::cuda::par.on(context.stream), left, left + arguments.length,
                         reader(arguments.right, context.guard), agreement_for(arguments));
    i64 position = found.first - left;
    if (position == arguments.length) return;
    check(cudaMemcpyAsync(arguments.mismatch, &position, sizeof position, cudaMemcpyHostToDevice,
                          context.stream));
  });
}
