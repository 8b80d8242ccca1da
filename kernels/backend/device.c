#include "kernels/backend/device.h"

#include "kernels/backend/stream.h"
#include "kernels/support/memory_limit.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#ifndef GPUSH_CUDA_ROOT
Error *device_count_cuda(int *count) {
  *count = 0;
  return error_new("this gpush was built without the CUDA Toolkit; install that, and build again");
}

Error *device_describe_cuda(int index, DeviceInfo *info) {
  (void)info;
  return device_count_cuda(&index);
}

Error *device_open_cuda(int index, Device **device) {
  (void)device;
  return device_count_cuda(&index);
}
#endif

void device_close(Device *device) {
  if (!device) return;
  error_free(device_wait(device));
  /* Closing would wait for a kernel that is still running on a side stream, perhaps for ever. So in
   * that case the device stays open, and the end of the process stops the kernel. */
  if (!streams_are_busy(device)) device->backend->close(device);
}

Error *device_full_error(const Device *device, int64_t bytes, int64_t free_bytes) {
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of memory on %s: %" PRId64 " bytes wanted, %" PRId64
                       " free; free some buffers, or use fewer items",
                       device->info.name, bytes, free_bytes);
}

/* Fails if `bytes` more of pinned memory would pass a limit of the process. */
static Error *check_pinned_limit(MemoryLimitKind limit, int64_t bytes) {
  int64_t allowed = memory_limit(limit);
  if (allowed == NO_MEMORY_LIMIT) return NULL;
  int64_t used = memory_limit_used(limit);
  return bytes > allowed - used ? memory_limit_error(limit, "pinned host memory", bytes, used)
                                : NULL;
}

static Error *pinned_refusal(int64_t bytes) {
  TRY(check_pinned_limit(LIMIT_ADDRESS_SPACE, bytes));
  TRY(check_pinned_limit(LIMIT_DATA, bytes));
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of pinned host memory: the driver could not pin %" PRId64
                       " bytes; free some pinned buffers, or use device memory",
                       bytes);
}

/* The driver says only "out of memory", whatever the cause. Device memory also counts against
 * ulimit -v, since the driver reserves address space for it in large pieces. */
static Error *gpu_refusal(Device *device, int64_t bytes) {
  int64_t free_bytes = 0;
  TRY(device->backend->free_bytes(device, &free_bytes));
  if (bytes > free_bytes) return device_full_error(device, bytes, free_bytes);
  if (memory_limit(LIMIT_ADDRESS_SPACE) != NO_MEMORY_LIMIT)
    return memory_limit_error(LIMIT_ADDRESS_SPACE, "memory addresses for the GPU", bytes,
                              memory_limit_used(LIMIT_ADDRESS_SPACE));
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of memory on %s: the driver refused %" PRId64
                       " bytes, although it reports enough free. It allocates in large blocks and "
                       "keeps a reserve, and MPS or a virtual GPU may set a lower limit; free some "
                       "buffers, or use fewer items",
                       device->info.name, bytes);
}

Error *device_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address) {
  *address = NULL;
  if (bytes == 0) return NULL;
  if (device_allocation_waits(device, kind)) device_expect_wait(device);
  /* Pinning more than a cgroup allows does not fail: it kills the process. */
  if (kind == MEMORY_PINNED && device->info.is_gpu) TRY(check_pinned_limit(LIMIT_CGROUP, bytes));
  /* Polling the side streams does the deferred releases, if the streams have finished. */
  if (device->deferred_releases) streams_are_busy(device);
  Error *error = device->backend->allocate(device, kind, bytes, address);
  if (error && error->kind == ERROR_NO_MEMORY && device_reclaim(device)) {
    error_free(error);
    error = device->backend->allocate(device, kind, bytes, address);
  }
  if (!error) return NULL;
  *address = NULL;
  if (error->kind != ERROR_NO_MEMORY || !device->info.is_gpu) return error;
  error_free(error);
  return kind == MEMORY_PINNED ? pinned_refusal(bytes) : gpu_refusal(device, bytes);
}

void device_release(Device *device, MemoryKind kind, void *address) {
  if (!address) return;
  if (device_allocation_waits(device, kind))
    streams_release(device, kind, address);
  else
    device->backend->release(device, kind, address);
}

Error *device_upload_unobserved(Device *device, void *to, const void *from, int64_t bytes) {
  if (bytes == 0) return NULL;
  if (bytes > MAX_ASYNC_UPLOAD_BYTES) device_open_gate(device);
  return device->backend->upload(device, to, from, bytes);
}

Error *device_upload(Device *device, void *to, const void *from, int64_t bytes) {
  if (bytes > 0) device->activity.queued++;
  if (bytes > MAX_ASYNC_UPLOAD_BYTES) device->activity.waits++;
  return device_upload_unobserved(device, to, from, bytes);
}

Error *device_download_unobserved(Device *device, void *to, const void *from, int64_t bytes) {
  device_open_gate(device);
  if (bytes == 0) return device->backend->wait(device);
  return device->backend->download(device, to, from, bytes);
}

Error *device_download(Device *device, void *to, const void *from, int64_t bytes) {
  device->activity.waits++;
  return device_download_unobserved(device, to, from, bytes);
}

/* A running kernel may be reading or writing the same word. With a constant size, memcpy compiles
 * to one load and one store, so neither side sees half a value. */
Error *device_copy_pinned(Device *device, void *to, const void *from, int64_t bytes) {
  TRY(device_wait(device));
  atomic_thread_fence(memory_order_seq_cst);
  switch (bytes) {
  case 0: break;
  case 1: memcpy(to, from, 1); break;
  case 2: memcpy(to, from, 2); break;
  case 4: memcpy(to, from, 4); break;
  case 8: memcpy(to, from, 8); break;
  default: memcpy(to, from, (size_t)bytes);
  }
  return NULL;
}

Error *device_set_bytes(Device *device, void *to, int value, int64_t bytes) {
  if (bytes == 0) return NULL;
  device->activity.queued++;
  return device->backend->set_bytes(device, to, value, bytes);
}
