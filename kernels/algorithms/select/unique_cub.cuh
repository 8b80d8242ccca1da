// cub::DeviceSelect::Unique.
#include "cub/adapters.cuh"
#include "prelude/operators.cuh"

#include <cub/device/device_select.cuh>

// DeviceSelect::Unique takes no equality operator. This calls the dispatch behind it, which does.
template <class Reader, class Writer, class Equal>
static cudaError_t unique_by(void *storage, size_t &bytes, Reader in, Writer out, i64 *count,
                             i64 length, Equal equal, cudaStream_t stream) {
  using Dispatch = cub::DispatchSelectIf<Reader, cub::NullType *, Writer, i64 *, cub::NullType,
                                         Equal, int64_t, cub::SelectImpl::Select>;
  return Dispatch::Dispatch(storage, bytes, in, nullptr, out, count, {}, equal, length, stream);
}

template <class Item> static void unique(const Arguments &arguments, const Context &context) {
  auto equal = functor<bool, Item, Item>(function_or<SameItems>(arguments), context.guard);
  context.call_cub([&](void *storage, size_t &bytes) {
    constexpr bool IS_PLAIN = !HAS_FUNCTION && is_number<Item>;
    if constexpr (IN_PLACE) {
#if CUB_VERSION >= 300400
      auto items = writer<Item>(arguments.out, context.guard);
      if constexpr (IS_PLAIN)
        return cub::DeviceSelect::Unique(storage, bytes, items, arguments.count, arguments.length,
                                         context.stream);
      else
        return cub::DeviceSelect::Unique(storage, bytes, items, arguments.count, arguments.length,
                                         equal, context.stream);
#else
      context.entry->lack = "DeviceSelect::Unique in place needs CCCL 3.4 or later";
      return cudaSuccess;
#endif
    } else {
      auto in = reader_of<Item>(arguments.in, context.guard);
      auto out = limited_writer<Item>(arguments.out, arguments.capacity, context.guard);
      if constexpr (IS_PLAIN)
        return cub::DeviceSelect::Unique(storage, bytes, in, out, arguments.count, arguments.length,
                                         context.stream);
      else
        return unique_by(storage, bytes, in, out, arguments.count, arguments.length, equal,
                         context.stream);
    }
  });
}

static void run(const Arguments &arguments, const Context &context) {
  unique<In::Item>(arguments, context);
}
