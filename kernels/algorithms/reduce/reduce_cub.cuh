// cub::DeviceReduce::Reduce, or TransformReduce for items that are computed from one leaf.
#include "cub/leaves.cuh"
#include "cub/partials.cuh"

#include <cub/device/device_reduce.cuh>

struct PartialOutput {
  using Item = CubPartial;
  Out out;
  INLINE void put(i64 i, CubPartial partial, Guard &guard) const {
    ::put(out, i, from_cub<Total>(partial.total), guard);
  }
};

template <class A> static void reduce(const A &arguments, const Context &context) {
  Guard guard = context.guard;
  auto join = operator_for_cub<true>(arguments, guard);
  NumItems length = arguments.length;
  constexpr bool IS_PLAIN = is_buffer<In> && converts_plainly<In::Item, Total>;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (HAS_FUNCTION && !HAS_INIT)
      return cub::DeviceReduce::Reduce(storage, bytes, reader(Partials{arguments.in}, guard),
                                       writer<CubPartial>(PartialOutput{arguments.out}, guard),
                                       length, JoinPartials<decltype(join)>{join}, CubPartial{},
                                       context.stream);
    else if constexpr (!IS_PLAIN && Split<In>::COUNT == 1)
      return cub::DeviceReduce::TransformReduce(
          storage, bytes, cuda::std::get<0>(leaves_of(arguments.in, guard)),
          writer<Total>(arguments.out, guard), length, join,
          FromLeaves<Total, In>{arguments.in, guard}, initial_for_cub(arguments), context.stream);
    else
      return cub::DeviceReduce::Reduce(storage, bytes, reader_of<Total>(arguments.in, guard),
                                       writer<Total>(arguments.out, guard), length, join,
                                       initial_for_cub(arguments), context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) { reduce(arguments, context); }
