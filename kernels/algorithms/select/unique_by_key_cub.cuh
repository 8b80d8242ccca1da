// cub::DeviceSelect::UniqueByKey.
#include "cub/adapters.cuh"
#include "prelude/operators.cuh"

#include <cub/device/device_select.cuh>

template <class Key> static void unique_by_key(const Arguments &arguments, const Context &context) {
  Guard guard = context.guard;
  auto call_with = [&](auto... equal) {
    context.call_cub([&](void *storage, size_t &bytes) {
      return cub::DeviceSelect::UniqueByKey(
          storage, bytes, reader(arguments.in, guard), reader(arguments.values, guard),
          limited_writer<Key>(arguments.out, arguments.capacity, guard),
          limited_writer<Values::Item>(arguments.values_out, arguments.capacity, guard),
          arguments.count, NumItems(arguments.length), equal..., context.stream);
    });
  };
  if constexpr (!HAS_FUNCTION && is_number<Key>)
    call_with();
  else
    call_with(functor<bool, Key, Key>(function_or<SameItems>(arguments), guard));
}

static void run(const Arguments &arguments, const Context &context) {
  unique_by_key<In::Item>(arguments, context);
}
