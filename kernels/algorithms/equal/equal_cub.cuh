// thrust::mismatch, which waits for its result.
#include "algorithms/equal/agreement.cuh"
#include "cub/adapters.cuh"

#include <thrust/execution_policy.h>
#include <thrust/mismatch.h>

struct Agree {
  f64 tolerance;
  INLINE bool operator()(Left::Item a, Right::Item b) const { return items_agree(a, b, tolerance); }
};

static void run(const Arguments &arguments, const Context &context) {
  context.call_thrust([&] {
    auto left = reader(arguments.left, context.guard);
    auto found =
        thrust::mismatch(thrust::cuda::par.on(context.stream), left, left + arguments.length,
                         reader(arguments.right, context.guard), Agree{arguments.tolerance});
    i64 position = found.first - left;
    if (position == arguments.length) return;
    check(cudaMemcpyAsync(arguments.mismatch, &position, sizeof position, cudaMemcpyHostToDevice,
                          context.stream));
  });
}
