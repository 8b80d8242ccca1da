// cub::DeviceFind::FindIf.
#include <cub/version.cuh>

#include "cub/adapters.cuh"

#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>

static void run(const Arguments &arguments, const Context &context) {
  context.call_cub([&](void *storage, size_t &bytes) {
    return cub::DeviceFind::FindIf(storage, bytes, reader(arguments.in, context.guard),
                                   (int64_t *)arguments.position,
                                   functor<bool, In::Item>(arguments.predicate, context.guard),
                                   NumItems(arguments.length), context.stream);
  });
}
#else
static void run(const Arguments &, const Context &context) {
  context.entry->lack = "DeviceFind::FindIf needs CCCL 3.3 or later";
}
#endif
