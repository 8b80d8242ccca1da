// cub::DeviceReduce::Reduce.
#include "cub/fold.cuh"

#include <cub/device/device_reduce.cuh>

// CUB needs an initial value, and a user's function has no identity value. So without `init`, CUB
// reduces Partials, starting from an empty one.
struct Partials {
  using Item = Partial<Total>;
  In in;
  INLINE Partial<Total> get(i64 i, Guard &guard) const {
    return {convert<Total>(in.get(i, guard)), true};
  }
};

struct PartialOutput {
  using Item = Partial<Total>;
  Out out;
  INLINE void put(i64 i, Partial<Total> partial, Guard &guard) const {
    ::put(out, i, partial.total, guard);
  }
};

template <class Operator> struct JoinPartials {
  Operator join;
  INLINE Partial<Total> operator()(Partial<Total> a, Partial<Total> b) const {
    return join_partials(join, a, b);
  }
};

template <class A> static void reduce(const A &arguments, const Context &context) {
  Guard guard = context.guard;
  auto join = operator_for_cub(arguments, guard);
  int64_t length = arguments.length;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (HAS_FUNCTION && !HAS_INIT)
      return cub::DeviceReduce::Reduce(storage, bytes, reader(Partials{arguments.in}, guard),
                                       writer<Partial<Total>>(PartialOutput{arguments.out}, guard),
                                       length, JoinPartials<decltype(join)>{join}, Partial<Total>{},
                                       context.stream);
    else
      return cub::DeviceReduce::Reduce(storage, bytes, reader_of<Total>(arguments.in, guard),
                                       writer<Total>(arguments.out, guard), length, join,
                                       initial_for_cub(arguments), context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) { reduce(arguments, context); }
