// cub::DeviceSegmentedReduce::ArgMin and ArgMax. From CCCL 3.2 they have overloads for segments of
// one length.
#include "algorithms/argmin/ordered_cub.cuh"
#include "cub/identity.cuh"
#include "cub/segments.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>

// CUB gives an empty segment the position 1, and one of these limits as its item. CCCL 3.0 also
// joins that pair into every other segment, so a limit must be the worst item that there is.
template <> class cuda::std::numeric_limits<Ordered> {
public:
  static constexpr bool is_specialized = true;
  static Ordered max() { return {::identity<false, true>(Item{})}; }
  static Ordered lowest() { return {::identity<false, false>(Item{})}; }
};

constexpr bool HAS_ROWS = CUB_VERSION >= 300200 && HAS_SEGMENT_LENGTH;
using Best = Either<HAS_ROWS, cuda::std::pair<int, Compared>, cub::KeyValuePair<int, Compared>>;

struct BestOutput {
  using Item = Best;
  Arguments arguments;
  INLINE void put(i64 i, Best best, Guard &guard) const {
    auto [position, item] = best;
    bool is_empty = position == 1 && unchecked_segment(arguments, i).size() <= 0;
    ::put(arguments.position_out, i, is_empty ? -1 : i64(position), guard);
    ::put(arguments.item_out, i, is_empty ? In::Item{} : bit_cast<In::Item>(item), guard);
  }
};

template <class... Bounds>
static void find_bests(const Arguments &arguments, const Context &context, Bounds... bounds) {
  auto in = reader(ComparedInput{arguments.in}, context.guard);
  auto out = writer<Best>(BestOutput{arguments}, context.guard);
  context.call_cub([&](void *storage, size_t &bytes) {
    if constexpr (IS_MIN)
      return cub::DeviceSegmentedReduce::ArgMin(storage, bytes, in, out, arguments.segment_count,
                                                bounds..., context.stream);
    else
      return cub::DeviceSegmentedReduce::ArgMax(storage, bytes, in, out, arguments.segment_count,
                                                bounds..., context.stream);
  });
}

template <class A> static void find_in_segments(const A &arguments, const Context &context) {
  if constexpr (HAS_ROWS)
    find_bests(arguments, context, int(arguments.segment_length));
  else
    find_bests(arguments, context, begin_offsets(arguments), end_offsets(arguments));
}

static void run(const Arguments &arguments, const Context &context) {
  find_in_segments(arguments, context);
}
