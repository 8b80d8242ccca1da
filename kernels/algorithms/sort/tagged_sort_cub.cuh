// Segments by cub::DeviceMergeSort, since CUB's segmented sorts take no comparator and no tuples.
// Each key is tagged with its segment, and the tags are compared first.
#include "algorithms/order/find_segment.cuh"
#include "algorithms/order/order.cuh"
#include "cub/adapters.cuh"

#include <cub/device/device_for.cuh>
#include <cub/device/device_merge_sort.cuh>

struct Tagged {
  NumItems tag;
  In::Item key;
};

struct TaggedInput {
  using Item = Tagged;
  Arguments arguments;
  INLINE NumItems tag(i64 i) const {
    if (HAS_SEGMENT_LENGTH) return NumItems(i) / NumItems(arguments.segment_length);
    return offset_at(arguments, segment_at(arguments, i));
  }
  INLINE Tagged get(i64 i, Guard &guard) const { return {tag(i), arguments.in.get(i, guard)}; }
};

struct TaggedOutput {
  using Item = Tagged;
  NumItems *tags;
  Out keys;
  INLINE Tagged get(i64 i, Guard &guard) const { return {tags[i], keys.get(i, guard)}; }
  INLINE void put(i64 i, Tagged item, Guard &guard) const {
    tags[i] = item.tag, keys.put(i, item.key, guard);
  }
};

template <class Less> struct TaggedLess {
  Less less;
  Guard guard;
  INLINE bool operator()(Tagged a, Tagged b) const {
    return a.tag != b.tag ? a.tag < b.tag : holds(less, guard, a.key, b.key);
  }
};

struct CheckSegment {
  Arguments arguments;
  INLINE void operator()(i64 number) const { checked_segment(arguments, number); }
};

template <class A, class Less>
static void sort(const A &arguments, const Context &context, Less order) {
  using Sort = cub::DeviceMergeSort;
  Guard guard = context.guard;
  auto in = reader(TaggedInput{arguments}, guard);
  auto out = writer<Tagged>(TaggedOutput{(NumItems *)arguments.tags, arguments.out}, guard);
  TaggedLess<Less> less = {order, guard};
  NumItems length = arguments.length;
  context.call_cub([&](void *storage, size_t &bytes) {
    if (storage && CHECK_BOUNDS && !HAS_SEGMENT_LENGTH)
      check(cub::DeviceFor::Bulk(arguments.segment_count, CheckSegment{arguments}, context.stream));
    if constexpr (HAS_VALUES) {
      auto values = writer<typename decltype(arguments.values)::Item>(arguments.values_out, guard);
      return Sort::SortPairsCopy(storage, bytes, in, reader(arguments.values, guard), out, values,
                                 length, less, context.stream);
    } else {
      return Sort::StableSortKeysCopy(storage, bytes, in, out, length, less, context.stream);
    }
  });
}

static void run(const Arguments &arguments, const Context &context) {
  sort(arguments, context, order_of<DESCENDING>(arguments));
}
