// cub::DeviceRunLengthEncode::Encode, or cub::DeviceReduce::ReduceByKey where that cannot serve.
//
// Encode takes no equality operator, counts in the type of the lengths, and writes a run's last
// item. So it serves for integers, whose equal items are identical. Otherwise ReduceByKey reduces
// each run to its first item and its length.
#include "cub/adapters.cuh"
#include "prelude/operators.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

// ReduceByKey compares keys with ==, the earlier first. This key holds the answer for its item.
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

// A number's own == is the default equality, so the input can be its own keys.
template <class A> static auto keys_for_cub(const A &arguments, Guard guard) {
  if constexpr (!HAS_FUNCTION && is_number<In::Item>)
    return reader(arguments.in, guard);
  else
    return head_keys(arguments.in, function_or<SameItems>(arguments), guard);
}

struct Run {
  In::Item first;
  i64 length;
};

struct RunsOfOne {
  using Item = Run;
  In in;
  INLINE Run get(i64 i, Guard &guard) const { return {in.get(i, guard), 1}; }
};

struct JoinRuns {
  INLINE Run operator()(Run a, Run b) const { return {a.first, a.length + b.length}; }
};

struct RunOutput {
  using Item = Run;
  Firsts firsts;
  Lengths lengths;
  INLINE void put(i64 i, Run run, Guard &guard) const {
    ::put(firsts, i, run.first, guard);
    ::put(lengths, i, run.length, guard);
  }
};

template <class A> static void encode(const A &arguments, const Context &context) {
  using Item = typename decltype(arguments.in)::Item;
  using Length = typename decltype(arguments.lengths)::Item;
  Guard guard = context.guard;
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (!HAS_FUNCTION && is_integer<Item> && is_integer<Length> && LENGTH_FITS_INT) {
      return cub::DeviceRunLengthEncode::Encode(
          storage, bytes, reader(arguments.in, guard),
          limited_writer<Item>(arguments.firsts, arguments.capacity, guard),
          limited_writer<Length>(arguments.lengths, arguments.capacity, guard), arguments.count,
          int(arguments.length), context.stream);
    } else {
      auto keys = keys_for_cub(arguments, guard);
      using Key = typename cuda::std::iterator_traits<decltype(keys)>::value_type;
      return cub::DeviceReduce::ReduceByKey(
          storage, bytes, keys, writer<Key>(Discard<Key>{}, guard),
          reader(RunsOfOne{arguments.in}, guard),
          limited_writer<Run>(RunOutput{arguments.firsts, arguments.lengths}, arguments.capacity,
                              guard),
          arguments.count, JoinRuns{}, int64_t(arguments.length), context.stream);
    }
  });
}

static void run(const Arguments &arguments, const Context &context) { encode(arguments, context); }
