// cub::DeviceCopy::Batched and cub::DeviceMemcpy::Batched.
#include "algorithms/batched/range.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_copy.cuh>
#include <cub/device/device_memcpy.cuh>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

// The items of one range, as an iterator.
template <class Side> struct RangeItems {
  using Item = typename Side::Item;
  Side side;
  i64 cursor;
  INLINE Item get(i64 j, Guard &guard) const {
    if constexpr (Side::IS_MEMORY)
      return ((const Item *)cursor)[j];
    else
      return side.get(cursor, j, guard);
  }
  INLINE void put(i64 j, Item item, Guard &guard) const {
    if constexpr (Side::IS_MEMORY)
      ((Item *)cursor)[j] = item;
    else
      side.put(cursor, j, item, guard);
  }
};

// A side as CUB takes it: an iterator with one item for each range. That item is a raw pointer to
// the range, or an iterator over it.
template <class Side, bool WRITABLE> struct RangeIterators {
  static constexpr bool IS_POINTER =
      Side::IS_MEMORY && (COUNTS_BYTES || !WRITABLE || converts_plainly<From::Item, To::Item>);
  using Item = Either<IS_POINTER, CubType<typename Side::Item> *,
                      Cursor<RangeItems<Side>, From::Item, WRITABLE>>;
  Side side;
  INLINE Item get(i64 range, Guard &guard) const {
    i64 cursor = side.place(range, guard).cursor;
    if constexpr (IS_POINTER)
      return Item(cursor);
    else
      return {{side, cursor}, guard, 0};
  }
};

template <bool WRITABLE, class Side>
static auto starts_for_cub(const Side &side, i64, Guard guard) {
  return reader(RangeIterators<Side, WRITABLE>{side}, guard);
}

// The two common kinds of side, offsets into a buffer and repeats, get the Thrust iterators that a
// C++ user would write. With RangeIterators, CUB's run-length decode needs more registers and is up
// to a quarter slower.
template <class T> struct AtOffset {
  T *base;
  template <class Offset> INLINE T *operator()(Offset offset) const { return base + offset; }
};

template <bool WRITABLE, class T, class Offset>
static auto starts_for_cub(const Ranges<T, Buffer<T>, Buffer<Offset>> &side, i64, Guard guard) {
  using General = RangeIterators<Ranges<T, Buffer<T>, Buffer<Offset>>, WRITABLE>;
  if constexpr (General::IS_POINTER && is_integer<Offset>)
    return thrust::make_transform_iterator(side.offsets.data,
                                           AtOffset<CubType<T>>{(CubType<T> *)side.items.data});
  else
    return reader(General{side}, guard);
}

template <class Values> struct Repeat {
  Values values;
  Guard guard;
  INLINE auto operator()(int range) const {
    return thrust::make_constant_iterator(to_cub(get(values, range, guard)));
  }
};

template <bool WRITABLE, class T, class Values>
static auto starts_for_cub(const RepeatedRanges<T, Values> &side, i64 count, Guard guard) {
  if (count > highest<int>)
    throw std::runtime_error("through gpush it takes at most 2^31 - 1 repeats");
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                         Repeat<Values>{side.values, guard});
}

// A bad range is given to CUB as an empty one.
struct CheckedSizes {
  using Item = u64;
  From from;
  To to;
  Sizes sizes;
  INLINE u64 get(i64 range, Guard &guard) const {
    return open_range(from, to, sizes, range, guard).size;
  }
};

template <class A> static auto sizes_for_cub(const A &arguments, Guard guard) {
  if constexpr (CHECK_BOUNDS || !is_integer<Sizes::Item>)
    return reader(CheckedSizes{arguments.from, arguments.to, arguments.sizes}, guard);
  else if constexpr (sizeof(Sizes::Item) < 4) // CUB does not compile with narrower sizes.
    return Cursor<Sizes, i32, false>{arguments.sizes, guard, 0};
  else
    return reader(arguments.sizes, guard);
}

static void run(const Arguments &arguments, const Context &context) {
  auto from = starts_for_cub<false>(arguments.from, arguments.length, context.guard);
  auto to = starts_for_cub<true>(arguments.to, arguments.length, context.guard);
  auto sizes = sizes_for_cub(arguments, context.guard);
  using Algorithm = Either<COUNTS_BYTES, cub::DeviceMemcpy, cub::DeviceCopy>;
  context.call_cub([&](void *storage, size_t &bytes) {
    return Algorithm::Batched(storage, bytes, from, to, sizes, arguments.length, context.stream);
  });
}
