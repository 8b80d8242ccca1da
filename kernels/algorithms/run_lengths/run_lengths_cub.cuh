// cub::DeviceRunLengthEncode::Encode, or the cub::DeviceReduce::ReduceByKey that it is built on.
//
// CUB writes the last item of a run, where gpush writes the first. For numbers compared with ==,
// the two differ at most in the sign of a zero, so such numbers get CUB's plain call. Other items
// can differ within a run, so for them the reduction also finds each run's first item, its head.
#include "cub/adapters.cuh"
#include "prelude/operators.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <thrust/iterator/constant_iterator.h>

// Encode counts in the item type of the lengths' output, and is tuned for int. This output takes an
// int, whatever it stores.
template <class Out> struct IntLengths {
  using Item = int;
  Out out;
  INLINE void put(i64 i, int length, Guard &guard) const { ::put(out, i, length, guard); }
};

// Encode takes an int for the input's length.
template <class A>
static cudaError_t encode_numbers(const A &arguments, const Context &context, void *storage,
                                  size_t &bytes) {
  Guard guard = context.guard;
  auto in = reader(arguments.in, guard);
  auto firsts = limited_writer<In::Item>(arguments.firsts, arguments.capacity, guard);
  if constexpr (LENGTH_FITS_INT) {
    constexpr bool IS_INT = is_same<Lengths::Item, i32> || is_same<Lengths::Item, u32>;
    Either<IS_INT, Lengths, IntLengths<Lengths>> lengths = {arguments.lengths};
    return cub::DeviceRunLengthEncode::Encode(
        storage, bytes, in, firsts, limited_writer<int>(lengths, arguments.capacity, guard),
        arguments.count, int(arguments.length), context.stream);
  } else {
    return cub::DeviceReduce::ReduceByKey(
        storage, bytes, in, firsts, thrust::make_constant_iterator(i64(1)),
        limited_writer<i64>(arguments.lengths, arguments.capacity, guard), arguments.count,
        cuda::std::plus<>{}, int64_t(arguments.length), context.stream);
  }
}

// A key that already knows whether its item starts a run. ReduceByKey compares neighbouring keys as
// `earlier == later`, so only the later key matters.
struct HeadKey {
  bool is_head;
  INLINE bool operator==(HeadKey later) const { return !later.is_head; }
};

template <class Equal> struct HeadKeys {
  using Item = HeadKey;
  In in;
  Equal equal;
  INLINE HeadKey get(i64 i, Guard &guard) const {
    return {i > 0 && !holds(equal, guard, in.get(i - 1, guard), in.get(i, guard))};
  }
};

template <class Equal> static auto head_keys(const In &in, const Equal &equal, Guard guard) {
  return reader(HeadKeys<Equal>{in, equal}, guard);
}

// A run is reduced as one u64: its head's position in the high half, and its length in the low.
// CUB's look-back is many times slower for a struct.
struct RunsOfOne {
  using Item = u64;
  INLINE u64 get(i64 i, Guard &) const { return u64(i) << 32 | 1; }
};

struct JoinRuns {
  INLINE u64 operator()(u64 earlier, u64 later) const { return earlier + u32(later); }
};

struct RunOutput {
  using Item = u64;
  In in;
  Firsts firsts;
  Lengths lengths;
  INLINE void put(i64 i, u64 run, Guard &guard) const {
    ::put(firsts, i, in.get(run >> 32, guard), guard);
    ::put(lengths, i, u32(run), guard);
  }
};

template <class A>
static cudaError_t encode_items(const A &arguments, const Context &context, void *storage,
                                size_t &bytes) {
  Guard guard = context.guard;
  RunOutput runs = {arguments.in, arguments.firsts, arguments.lengths};
  return cub::DeviceReduce::ReduceByKey(
      storage, bytes, head_keys(arguments.in, function_or<SameItems>(arguments), guard),
      writer<HeadKey>(Discard<HeadKey>{}, guard), reader(RunsOfOne{}, guard),
      limited_writer<u64>(runs, arguments.capacity, guard), arguments.count, JoinRuns{},
      int(arguments.length), context.stream);
}

template <class A> static void encode(const A &arguments, const Context &context) {
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (COMPARES_NUMBERS)
      return encode_numbers(arguments, context, storage, bytes);
    else
      return encode_items(arguments, context, storage, bytes);
  });
}

static void run(const Arguments &arguments, const Context &context) { encode(arguments, context); }
