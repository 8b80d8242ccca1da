// cub::DeviceRunLengthEncode::Encode, or the cub::DeviceReduce::ReduceByKey that it is built on.
#include "cub/runs.cuh"

#include <cub/device/device_run_length_encode.cuh>
#include <thrust/iterator/constant_iterator.h>

// Encode counts in the item type of the lengths' output, and is tuned for int. This output takes an
// int, whatever it stores.
template <class Out> struct IntLengths {
  using Item = int;
  Out out;
  INLINE void put(i64 i, int length, Guard &guard) const { ::put(out, i, length, guard); }
};

// Encode takes an int for the input's length, and compares with ==.
template <class A, class Equal>
static void encode(const A &arguments, const Context &context, const Equal &equal) {
  Guard guard = context.guard;
  if constexpr (LENGTH_FITS_INT && compares_numbers<In::Item, Equal>) {
    constexpr bool IS_INT = is_same<Lengths::Item, i32> || is_same<Lengths::Item, u32>;
    Either<IS_INT, Lengths, IntLengths<Lengths>> lengths = {arguments.lengths};
    context.call_cub([&](void *storage, size_t &bytes) {
      return cub::DeviceRunLengthEncode::Encode(
          storage, bytes, reader(arguments.in, guard),
          limited_writer<In::Item>(arguments.firsts, arguments.capacity, guard),
          limited_writer<int>(lengths, arguments.capacity, guard), arguments.count,
          int(arguments.length), context.stream);
    });
  } else {
    reduce_runs(arguments, context, arguments.in, equal,
                thrust::make_constant_iterator(NumItems(1)),
                limited_writer<NumItems>(arguments.lengths, arguments.capacity, guard),
                cuda::std::plus<>{});
  }
}

static void run(const Arguments &arguments, const Context &context) {
  encode(arguments, context, function_or<SameItems>(arguments));
}
