// CUB and Thrust as a C++ user calls them, for scripts/crosscheck.lua. Nothing here comes from
// gpush's adapters.
//
// Each function is the row of that name in rows.lua, and T is the row's type. A function that needs
// temporary storage returns its size, and does nothing else if `temp` is null.
#include <cub/cub.cuh>
#include <cuda/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_input_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/mismatch.h>
#include <thrust/sequence.h>

#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#include <cuda/iterator>
#endif

#include <cstdint>
#include <stdexcept>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline auto on(cudaStream_t stream) { return thrust::cuda::par_nosync.on(stream); }

// The order of floats in gpush.
struct NanLast {
  template <class T> __host__ __device__ bool operator()(T a, T b) const {
    return a == a && !(a >= b);
  }
};

// Copies

template <class T> void copy(const T *in, T *out, int n, cudaStream_t stream) {
  thrust::copy_n(on(stream), in, n, out);
}

template <class T> void fill(T *out, int n, int value, cudaStream_t stream) {
  thrust::fill_n(on(stream), out, n, T(value));
}

template <class T> void sequence(T *out, int n, cudaStream_t stream) {
  thrust::sequence(on(stream), out, out + n);
}

template <class T> struct AddScaled {
  T scale;
  __device__ T operator()(T a, T b) const { return a + scale * b; }
};

template <class T>
void triad(const T *a, const T *b, T *out, int n, int scale, cudaStream_t stream) {
  check(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), out, n, AddScaled<T>{T(scale)},
                                        stream));
}

template <class T> struct ToFloat {
  __device__ float operator()(T x) const { return float(x); }
};

template <class T> void to_float(const T *in, float *out, int n, cudaStream_t stream) {
  check(cub::DeviceTransform::Transform(in, out, n, ToFloat<T>{}, stream));
}

// Thrust's temporary storage, allocated once as a benchmark would have it.
struct Preallocated {
  using value_type = char;
  char *memory;
  size_t size, used;
  char *allocate(size_t bytes) {
    char *start = memory + used;
    used += (bytes + 255) / 256 * 256;
    if (used > size) throw std::bad_alloc();
    return start;
  }
  void deallocate(char *start, size_t) { used = std::min<size_t>(used, start - memory); }
};

template <class T>
size_t equal(void *temp, size_t bytes, const T *a, const T *b, int n, cudaStream_t stream) {
  if (!temp) return 1 << 20;
  Preallocated allocator{(char *)temp, bytes, 0};
  auto end = thrust::mismatch(thrust::cuda::par(allocator).on(stream), a, a + n, b).first;
  if (end != a + n) throw std::runtime_error("the inputs differ");
  return bytes;
}

// Selecting

template <class T> struct Below {
  T limit;
  __device__ bool operator()(T x) const { return x < limit; }
};

template <class T>
size_t select_if(void *temp, size_t bytes, const T *in, T *out, int64_t *count, int n, int limit,
                 cudaStream_t stream) {
  check(cub::DeviceSelect::If(temp, bytes, in, out, count, n, Below<T>{T(limit)}, stream));
  return bytes;
}

template <class T>
size_t select_in_place(void *temp, size_t bytes, T *items, int64_t *count, int n, int limit,
                       cudaStream_t stream) {
  check(cub::DeviceSelect::If(temp, bytes, items, count, n, Below<T>{T(limit)}, stream));
  return bytes;
}

template <class T>
size_t select_flagged(void *temp, size_t bytes, const T *in, const bool *flags, T *out,
                      int64_t *count, int n, cudaStream_t stream) {
  check(cub::DeviceSelect::Flagged(temp, bytes, in, flags, out, count, n, stream));
  return bytes;
}

template <class T>
size_t unique(void *temp, size_t bytes, const T *in, T *out, int64_t *count, int n,
              cudaStream_t stream) {
  check(cub::DeviceSelect::Unique(temp, bytes, in, out, count, n, stream));
  return bytes;
}

template <class T>
size_t partition(void *temp, size_t bytes, const T *in, T *out, int64_t *count, int n, int limit,
                 cudaStream_t stream) {
  check(cub::DevicePartition::If(temp, bytes, in, out, count, n, Below<T>{T(limit)}, stream));
  return bytes;
}

template <class T>
size_t three_way_partition(void *temp, size_t bytes, const T *in, T *first, T *second, T *rest,
                           int64_t *counts, int n, int limit, int second_limit,
                           cudaStream_t stream) {
  check(cub::DevicePartition::If(temp, bytes, in, first, second, rest, counts, n,
                                 Below<T>{T(limit)}, Below<T>{T(second_limit)}, stream));
  return bytes;
}

template <class T>
size_t unique_by_key(void *temp, size_t bytes, const T *keys, const T *values, T *keys_out,
                     T *values_out, int64_t *count, int n, cudaStream_t stream) {
  check(cub::DeviceSelect::UniqueByKey(temp, bytes, keys, values, keys_out, values_out, count, n,
                                       stream));
  return bytes;
}

template <class T>
size_t run_lengths(void *temp, size_t bytes, const T *in, T *firsts, int *lengths, int64_t *count,
                   int n, cudaStream_t stream) {
  check(cub::DeviceRunLengthEncode::Encode(temp, bytes, in, firsts, lengths, count, n, stream));
  return bytes;
}

// Reducing and scanning

template <class T>
size_t reduce_sum(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  check(cub::DeviceReduce::Sum(temp, bytes, in, out, n, stream));
  return bytes;
}

template <class T>
size_t reduce_to_i64(void *temp, size_t bytes, const T *in, int64_t *out, int n,
                     cudaStream_t stream) {
  check(cub::DeviceReduce::Sum(temp, bytes, in, out, n, stream));
  return bytes;
}

template <class T>
size_t reduce_to_f32(void *temp, size_t bytes, const T *in, float *out, int n,
                     cudaStream_t stream) {
  check(cub::DeviceReduce::TransformReduce(temp, bytes, in, out, n, cuda::std::plus<>{},
                                           ToFloat<T>{}, 0.0f, stream));
  return bytes;
}

template <class T>
size_t reduce_max(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  check(cub::DeviceReduce::Max(temp, bytes, in, out, n, stream));
  return bytes;
}

template <class T>
size_t inclusive_sum(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  check(cub::DeviceScan::InclusiveSum(temp, bytes, in, out, n, stream));
  return bytes;
}

template <class T>
size_t exclusive_sum(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  check(cub::DeviceScan::ExclusiveSum(temp, bytes, in, out, n, stream));
  return bytes;
}

// cuda::maximum does not give gpush's results for floats: it may keep a NaN, or the later zero.
struct MaxSkippingNan {
  template <class T> __device__ T operator()(T a, T b) const { return !(b <= a) && b == b ? b : a; }
};

template <class T>
size_t inclusive_max(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  cuda::std::conditional_t<cuda::std::is_integral_v<T>, cuda::maximum<>, MaxSkippingNan> max;
  check(cub::DeviceScan::InclusiveScan(temp, bytes, in, out, max, n, stream));
  return bytes;
}

// Segments and keys

template <class T>
size_t segmented_sum(void *temp, size_t bytes, const T *in, T *out, const int *offsets, int count,
                     cudaStream_t stream) {
  check(cub::DeviceSegmentedReduce::Sum(temp, bytes, in, out, count, offsets, offsets + 1, stream));
  return bytes;
}

#if CUB_VERSION >= 300300
template <class T>
size_t segmented_scan(void *temp, size_t bytes, const T *in, T *out, const int *offsets, int count,
                      cudaStream_t stream) {
  check(cub::DeviceSegmentedScan::InclusiveSegmentedSum(temp, bytes, in, out, offsets, offsets + 1,
                                                        count, stream));
  return bytes;
}
#endif

template <class T>
size_t row_sums(void *temp, size_t bytes, const T *in, T *out, int count, int length,
                cudaStream_t stream) {
#if CUB_VERSION >= 300200
  check(cub::DeviceSegmentedReduce::Sum(temp, bytes, in, out, count, length, stream));
#else
  auto offsets = thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                 thrust::placeholders::_1 * length);
  check(cub::DeviceSegmentedReduce::Sum(temp, bytes, in, out, count, offsets, offsets + 1, stream));
#endif
  return bytes;
}

template <class T>
size_t segmented_argmin(void *temp, size_t bytes, const T *in, void *out, const int *offsets,
                        int count, cudaStream_t stream) {
  check(cub::DeviceSegmentedReduce::ArgMin(temp, bytes, in, (cub::KeyValuePair<int, T> *)out, count,
                                           offsets, offsets + 1, stream));
  return bytes;
}

template <class T>
size_t reduce_by_key(void *temp, size_t bytes, const T *keys, T *firsts, const float *values,
                     float *totals, int64_t *count, int n, cudaStream_t stream) {
  check(cub::DeviceReduce::ReduceByKey(temp, bytes, keys, firsts, values, totals, count,
                                       cuda::std::plus<>{}, n, stream));
  return bytes;
}

template <class T>
size_t scan_by_key(void *temp, size_t bytes, const T *keys, const float *values, float *out, int n,
                   cudaStream_t stream) {
  check(cub::DeviceScan::InclusiveSumByKey(temp, bytes, keys, values, out, n,
                                           cuda::std::equal_to<>{}, stream));
  return bytes;
}

// Searching

template <class T>
size_t count(void *temp, size_t bytes, const T *in, int64_t *out, int n, int limit,
             cudaStream_t stream) {
  using Wide = decltype(+T{}); // A limit of one byte would be sign-extended again and again.
  check(cub::DeviceReduce::TransformReduce(temp, bytes, in, out, n, cuda::std::plus<>{},
                                           Below<Wide>{Wide(limit)}, 0, stream));
  return bytes;
}

template <class T>
size_t where(void *temp, size_t bytes, const T *in, int *out, int64_t *count, int n, int limit,
             cudaStream_t stream) {
  check(cub::DeviceSelect::FlaggedIf(temp, bytes, thrust::counting_iterator<int>(0), in, out, count,
                                     n, Below<T>{T(limit)}, stream));
  return bytes;
}

// Bytes are compared as int. For a limit of type int8_t, nvcc spends an instruction more on most
// items, and this kernel is bound by instructions.
#if CUB_VERSION >= 300300
template <class T>
size_t find(void *temp, size_t bytes, const T *in, int64_t *out, int n, int limit,
            cudaStream_t stream) {
  check(cub::DeviceFind::FindIf(temp, bytes, in, out, Below<decltype(+T())>{limit}, n, stream));
  return bytes;
}
#endif

// ArgMin compares with operators, which for a plain float would not skip NaN.
template <class T> struct NanLastKey {
  T value;
  __host__ __device__ bool operator<(NanLastKey other) const {
    return NanLast{}(value, other.value);
  }
  __host__ __device__ bool operator==(NanLastKey other) const {
    return !(*this < other) && !(other < *this);
  }
};

template <class T>
size_t argmin(void *temp, size_t bytes, const T *in, int64_t *position, T *least, int n,
              cudaStream_t stream) {
  using Key = cuda::std::conditional_t<cuda::std::is_integral_v<T>, T, NanLastKey<T>>;
  check(cub::DeviceReduce::ArgMin(temp, bytes, (const Key *)in, (Key *)least, position, n, stream));
  return bytes;
}

// Sorting

template <class T>
size_t sort(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  if constexpr (cuda::std::is_integral_v<T>)
    check(cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, n, 0, 8 * sizeof(T), stream));
  else
    check(cub::DeviceMergeSort::StableSortKeysCopy(temp, bytes, in, out, n, NanLast{}, stream));
  return bytes;
}

template <class T>
size_t sort_pairs(void *temp, size_t bytes, T *keys, T *spare_keys, int *values, int *spare_values,
                  int n, cudaStream_t stream) {
  cub::DoubleBuffer<T> both_keys(keys, spare_keys);
  cub::DoubleBuffer<int> both_values(values, spare_values);
  check(cub::DeviceRadixSort::SortPairs(temp, bytes, both_keys, both_values, n, 0, 8 * sizeof(T),
                                        stream));
  if (both_keys.Current() != keys) thrust::copy_n(on(stream), spare_keys, n, keys);
  if (both_values.Current() != values) thrust::copy_n(on(stream), spare_values, n, values);
  return bytes;
}

template <class T>
size_t sort_by_less(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  check(cub::DeviceMergeSort::StableSortKeysCopy(temp, bytes, in, out, n, cuda::std::greater<>{},
                                                 stream));
  return bytes;
}

template <class T>
size_t sort_descending(void *temp, size_t bytes, const T *in, T *out, int n, cudaStream_t stream) {
  check(
      cub::DeviceRadixSort::SortKeysDescending(temp, bytes, in, out, n, 0, 8 * sizeof(T), stream));
  return bytes;
}

template <class T>
size_t sort_pairs_copy(void *temp, size_t bytes, const T *keys, T *keys_out, const int *values,
                       int *values_out, int n, cudaStream_t stream) {
  check(cub::DeviceRadixSort::SortPairs(temp, bytes, keys, keys_out, values, values_out, n, 0,
                                        8 * sizeof(T), stream));
  return bytes;
}

#if CUB_VERSION >= 300200
template <class T>
size_t top_k(void *temp, size_t bytes, const T *in, T *out, int n, int k, cudaStream_t stream) {
  namespace execution = cuda::execution;
  auto unsorted = execution::require(execution::determinism::not_guaranteed,
                                     execution::output_ordering::unsorted);
  check(cub::DeviceTopK::MaxKeys(temp, bytes, in, out, n, k,
                                 cuda::std::execution::env{cuda::stream_ref{stream}, unsorted}));
  return bytes;
}
#endif

template <class T>
size_t segmented_sort(void *temp, size_t bytes, const T *in, T *out, int n, const int *offsets,
                      int segments, cudaStream_t stream) {
  check(cub::DeviceSegmentedSort::SortKeys(temp, bytes, in, out, n, segments, offsets, offsets + 1,
                                           stream));
  return bytes;
}

// CUB sorts this struct a little faster than it sorts a tuple.
template <class T> struct KeyInRow {
  int row;
  T key;
};

template <class T> struct ReadKeyInRow {
  const T *in;
  int length;
  __host__ __device__ KeyInRow<T> operator()(int i) const { return {i / length, in[i]}; }
};

// Converts either way between a KeyInRow and the tuple of a zip_iterator.
template <class T> struct Repack {
  using Tuple = cuda::std::tuple<int, T>;
  __host__ __device__ Tuple operator()(KeyInRow<T> item) const { return {item.row, item.key}; }
  __host__ __device__ KeyInRow<T> operator()(Tuple item) const {
    return {cuda::std::get<0>(item), cuda::std::get<1>(item)};
  }
};

template <class T> struct GreaterInRow {
  __host__ __device__ bool operator()(KeyInRow<T> a, KeyInRow<T> b) const {
    return a.row != b.row ? a.row < b.row : a.key > b.key;
  }
};

template <class T>
size_t sort_rows_by_less(void *temp, size_t bytes, const T *in, T *out, int *rows_out, int n,
                         int length, cudaStream_t stream) {
  auto items = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                               ReadKeyInRow<T>{in, length});
  auto sorted = thrust::make_transform_input_output_iterator(
      thrust::make_zip_iterator(rows_out, out), Repack<T>{}, Repack<T>{});
  check(cub::DeviceMergeSort::StableSortKeysCopy(temp, bytes, items, sorted, n, GreaterInRow<T>{},
                                                 stream));
  return bytes;
}

#if CUB_VERSION >= 300500
template <class T>
size_t top_k_of_rows(void *temp, size_t bytes, const T *in, T *out, int rows, cudaStream_t stream) {
  namespace execution = cuda::execution;
  constexpr int LENGTH = 1024, K = 32;
  auto unsorted =
      execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified,
                         execution::output_ordering::unsorted);
  check(cub::DeviceBatchedTopK::MaxKeys(
      temp, bytes, cuda::make_strided_iterator(cuda::make_counting_iterator(in), LENGTH),
      cuda::make_strided_iterator(cuda::make_counting_iterator(out), K),
      cuda::args::constant<LENGTH>{}, cuda::args::constant<K>{}, rows,
      cuda::std::execution::env{cuda::stream_ref{stream}, unsorted}));
  return bytes;
}
#endif

template <class T>
size_t merge(void *temp, size_t bytes, const T *a, const T *b, T *out, int each,
             cudaStream_t stream) {
  check(
      cub::DeviceMerge::MergeKeys(temp, bytes, a, each, b, each, out, cuda::std::less<>{}, stream));
  return bytes;
}

#if CUB_VERSION >= 300400
template <class T>
size_t lower_bound(void *temp, size_t bytes, const T *sorted, int length, const T *needles,
                   int *out, int n, cudaStream_t stream) {
  check(cub::DeviceFind::LowerBound(temp, bytes, sorted, length, needles, n, out,
                                    cuda::std::less<>{}, stream));
  return bytes;
}
#endif

// Histograms

template <class T>
size_t histogram_even(void *temp, size_t bytes, const T *in, int *counts, int bins, int max, int n,
                      cudaStream_t stream) {
  using Level = std::conditional_t<std::is_integral_v<T>, int, float>;
  check(cub::DeviceHistogram::HistogramEven(temp, bytes, in, counts, bins + 1, Level(0), Level(max),
                                            n, stream));
  return bytes;
}

template <class T>
size_t histogram_range(void *temp, size_t bytes, const T *in, int *counts, int bins, const T *edges,
                       int n, cudaStream_t stream) {
  check(cub::DeviceHistogram::HistogramRange(temp, bytes, in, counts, bins + 1, edges, n, stream));
  return bytes;
}

// Batched copies

template <class T> struct AtOffset {
  T *base;
  __host__ __device__ T *operator()(uint32_t offset) const { return base + offset; }
};

template <class T> auto at_offsets(T *base, const uint32_t *offsets) {
  return thrust::make_transform_iterator(offsets, AtOffset<T>{base});
}

template <class T>
size_t memcpy_batched(void *temp, size_t bytes, const T *in, T *out, const uint32_t *offsets,
                      const uint32_t *sizes, int ranges, cudaStream_t stream) {
  check(cub::DeviceMemcpy::Batched(temp, bytes, at_offsets(in, offsets), at_offsets(out, offsets),
                                   sizes, ranges, stream));
  return bytes;
}

template <class T>
size_t copy_batched(void *temp, size_t bytes, const T *in, T *out, const uint32_t *offsets,
                    const uint32_t *sizes, int ranges, cudaStream_t stream) {
  check(cub::DeviceCopy::Batched(temp, bytes, at_offsets(in, offsets), at_offsets(out, offsets),
                                 sizes, ranges, stream));
  return bytes;
}

template <class T> struct RepeatValue {
  const T *values;
  __host__ __device__ auto operator()(int run) const {
    return thrust::make_constant_iterator(values[run]);
  }
};

template <class T>
size_t decode(void *temp, size_t bytes, const T *values, T *out, const uint32_t *offsets,
              const uint32_t *sizes, int ranges, cudaStream_t stream) {
  auto runs =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RepeatValue<T>{values});
  check(
      cub::DeviceCopy::Batched(temp, bytes, runs, at_offsets(out, offsets), sizes, ranges, stream));
  return bytes;
}
