// thrust::copy_n between buffers of one type, which is a cudaMemcpyAsync. Every other copy is a
// cub::DeviceTransform of the input's leaves.
#include "cub/leaves.cuh"

#include <cub/device/device_transform.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>

template <class A> static void copy_items(const A &arguments, const Context &context) {
  Guard guard = context.guard;
  auto out = writer<Out::Item>(arguments.out, guard);
  if constexpr (is_buffer<In> && is_same<In, Out>)
    thrust::copy_n(thrust::cuda::par_nosync.on(context.stream), reader(arguments.in, guard),
                   arguments.length, out);
  else
    check(cub::DeviceTransform::Transform(
        leaves_of(arguments.in, guard), out, NumItems(arguments.length),
        FromLeaves<Out::Item, In>{arguments.in, guard}, context.stream));
}

static void run(const Arguments &arguments, const Context &context) {
  context.call_thrust([&] { copy_items(arguments, context); });
}
