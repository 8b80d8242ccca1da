// reduce with segments, by CUB. If bounds are checked, an empty segment with no result is reported.
#include "algorithms/segmented_reduce/reduce_segments_cub.cuh"
#include "algorithms/segmented_reduce/total_fold.cuh"
#include "cub/partials.cuh"

struct PartialOutput {
  using Item = CubPartial;
  Arguments arguments;
  INLINE void put(i64 i, CubPartial partial, Guard &) const {
    Fold{arguments}.store(i, {}, {from_cub<Total>(partial.total), partial.exists});
  }
};

template <class A> static void reduce(const A &arguments, const Context &context) {
  Guard guard = context.guard;
  auto join = operator_for_cub<true>(arguments, guard);
  if constexpr (!HAS_INIT && !IS_SUM && (HAS_FUNCTION || CHECK_BOUNDS))
    reduce_segments(arguments, context, reader(Partials{arguments.in}, guard),
                    writer<CubPartial>(PartialOutput{arguments}, guard),
                    JoinPartials<decltype(join)>{join}, CubPartial{});
  else
    reduce_segments(arguments, context, reader_of<Total>(arguments.in, guard),
                    writer<Total>(arguments.out, guard), join, initial_for_cub(arguments));
}

static void run(const Arguments &arguments, const Context &context) { reduce(arguments, context); }
