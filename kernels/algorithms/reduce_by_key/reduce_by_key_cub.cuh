// reduce_by_key, by CUB. It accumulates in the type of its values, so they are read as totals.
#include "cub/fold.cuh"
#include "cub/runs.cuh"
#include "prelude/keys.cuh"

static void run(const Arguments &arguments, const Context &context) {
  Guard guard = context.guard;
  reduce_runs(arguments, context, arguments.keys, equal_of(arguments),
              reader_as<Total>(arguments.in, guard),
              limited_writer<Total>(arguments.totals, arguments.capacity, guard),
              operator_for_cub<false>(arguments, guard));
}
