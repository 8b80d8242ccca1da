// cub::DeviceReduce::ArgMin and ArgMax.
#include "algorithms/argmin/candidate.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_reduce.cuh>

// CUB compares with C++'s operators, which do not order tuples and do not skip NaN. So it gets any
// item but an integer in this wrapper, whose operators follow gpush's order.
struct Ordered {
  Item item;
  INLINE bool operator<(Ordered other) const {
    return IS_MIN ? beats(item, other.item) : beats(other.item, item);
  }
  INLINE bool operator>(Ordered other) const { return other < *this; }
  INLINE bool operator==(Ordered other) const { return !(*this < other) && !(other < *this); }
};

struct OrderedInput {
  using Item = Ordered;
  In in;
  INLINE Ordered get(i64 i, Guard &guard) const { return {in.get(i, guard)}; }
};

// CUB compares in the value type of this output, which must therefore be the input's.
template <class Compared> struct BestOutput {
  using Item = Compared;
  Item_out out;
  INLINE void put(i64 i, Compared best, Guard &guard) const {
    ::put(out, i, bit_cast<In::Item>(best), guard);
  }
};

template <class Compared, class Input>
static void find_best(const Input &in, const Arguments &arguments, const Context &context) {
  auto items = reader(in, context.guard);
  auto item_out = writer<Compared>(BestOutput<Compared>{arguments.item_out}, context.guard);
  auto position_out = writer<i64>(arguments.position_out, context.guard);
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (IS_MIN)
      return cub::DeviceReduce::ArgMin(storage, bytes, items, item_out, position_out,
                                       arguments.length, context.stream);
    else
      return cub::DeviceReduce::ArgMax(storage, bytes, items, item_out, position_out,
                                       arguments.length, context.stream);
  });
}

static void run(const Arguments &arguments, const Context &context) {
  using Input = Either<is_integer<Item>, In, OrderedInput>;
  find_best<Input::Item>(Input{arguments.in}, arguments, context);
}
