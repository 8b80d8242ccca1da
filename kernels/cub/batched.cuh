#include "cub/adapters.cuh"
#include "prelude/batch.cuh"

#include <cub/device/device_copy.cuh>
#include <cub/device/device_memcpy.cuh>

// The items of one range that is not plain memory.
template <class Side> struct Within {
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

// CUB takes each side as an iterator of iterators, or of raw pointers.
template <class Side, bool WRITABLE> struct Starts {
  static constexpr bool IS_POINTER =
      Side::IS_MEMORY && (COUNTS_BYTES || !WRITABLE || converts_plainly<From::Item, To::Item>);
  using Item =
      Either<IS_POINTER, typename Side::Item *, Cursor<Within<Side>, From::Item, WRITABLE>>;
  Side side;
  INLINE Item get(i64 range, Guard &guard) const {
    i64 cursor = side.place(range, guard).cursor;
    if constexpr (IS_POINTER)
      return Item(cursor);
    else
      return {{side, cursor}, guard, 0};
  }
};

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
  else if constexpr (sizeof(Sizes::Item) < 4) // CUB does not compile for narrower ones.
    return Cursor<Sizes, i32, false>{arguments.sizes, guard, 0};
  else
    return reader(arguments.sizes, guard);
}

static void run(const Arguments &arguments, const Context &context) {
  auto from = reader(Starts<From, false>{arguments.from}, context.guard);
  auto to = reader(Starts<To, true>{arguments.to}, context.guard);
  auto sizes = sizes_for_cub(arguments, context.guard);
  using Algorithm = Either<COUNTS_BYTES, cub::DeviceMemcpy, cub::DeviceCopy>;
  context.run([&](void *storage, size_t &bytes) {
    return Algorithm::Batched(storage, bytes, from, to, sizes, arguments.count, context.stream);
  });
}
