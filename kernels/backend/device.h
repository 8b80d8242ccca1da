/* Opens and closes a device, and allocates, copies and fills its memory. */
#pragma once

#include "kernels/backend/backend.h"

Error *device_open_host(Device **device);
Error *device_open_cuda(int index, Device **device);
void device_describe_host(DeviceInfo *info);
Error *device_count_cuda(int *count);
Error *device_describe_cuda(int index, DeviceInfo *info);

/* Waits for queued work, and then frees the device. Accepts NULL. */
void device_close(Device *device);

/* Allocating and releasing take effect in queue order. An allocation of zero bytes gives NULL. */
Error *device_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address);
void device_release(Device *device, MemoryKind kind, void *address);

/* The error for an allocation that is larger than the device's free memory. */
Error *device_full_error(const Device *device, int64_t bytes, int64_t free_bytes);

/* Queues a copy from the host. `from` may be reused as soon as this returns. */
Error *device_upload(Device *device, void *to, const void *from, int64_t bytes);

/* Copies to the host, and returns once the bytes have arrived. */
Error *device_download(Device *device, void *to, const void *from, int64_t bytes);

/* The same two transfers, hidden from the timer: they leave `activity` as it is. They still open
 * the gate if they may wait. */
Error *device_upload_unobserved(Device *device, void *to, const void *from, int64_t bytes);
Error *device_download_unobserved(Device *device, void *to, const void *from, int64_t bytes);

/* Waits for the queue, and then copies on the host, to or from pinned memory. Unlike a copy by the
 * driver, this copy never waits for a side stream. */
Error *device_copy_pinned(Device *device, void *to, const void *from, int64_t bytes);

Error *device_set_bytes(Device *device, void *to, int value, int64_t bytes);
