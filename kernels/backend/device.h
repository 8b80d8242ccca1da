/* One device with one queue of work: a GPU, or the host standing in for one. */
#pragma once

#include "kernels/support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct DeviceInfo {
  bool is_gpu;
  int index;
  char name[128];
  int64_t memory;
  /* The rest is 0 on the host. */
  int architecture; /* 90 for sm_90 */
  int sm_count, threads_per_sm;
  int shared_per_block, shared_per_sm; /* Bytes; per block, the most that a kernel can ask for. */
  int64_t l2_bytes;
  double peak_bandwidth; /* Bytes a second */
} DeviceInfo;

/* Pinned memory is host memory that the device reaches at the same address. */
typedef enum MemoryKind { MEMORY_DEVICE, MEMORY_PINNED } MemoryKind;

typedef struct Launch {
  int64_t blocks;
  int threads;
  int shared_bytes;
  /* It may start before the launch ahead of it has ended, and waits for that itself. */
  bool overlaps;
} Launch;

/* A launch of a user's kernel, which may have three dimensions. */
typedef struct Grid {
  int blocks[3], threads[3];
  int shared_bytes;
} Grid;

typedef struct KernelFacts {
  int registers, shared_bytes, local_bytes, max_threads;
} KernelFacts;

/* Running counts of what a device was asked to do. The timer compares them before and after some
 * work, to learn what kind of work it is. */
typedef struct Activity {
  uint64_t queued; /* Launches, copies and fills. */
  uint64_t waits;  /* Times that the host has had to let the queue run. */
  uint64_t loads;  /* Modules of compiled code. */
} Activity;

typedef struct Device Device;
typedef struct Stream Stream;

typedef struct Backend {
  Error *(*allocate)(Device *, MemoryKind, int64_t bytes, void **address);
  void (*release)(Device *, MemoryKind, void *address);
  Error *(*free_bytes)(Device *, int64_t *bytes);
  Error *(*upload)(Device *, void *to, const void *from, int64_t bytes);
  Error *(*download)(Device *, void *to, const void *from, int64_t bytes);
  Error *(*set_bytes)(Device *, void *to, int value, int64_t bytes);
  Error *(*wait)(Device *);
  void (*close)(Device *);

  /* Only a GPU has the rest. */
  Error *(*enter)(Device *, void **stream); /* Readies this thread for others' CUDA calls. */
  Error *(*load)(Device *, const void *image, void **module);
  void (*unload)(Device *, void *module);
  Error *(*find_kernel)(Device *, void *module, const char *name, void **kernel);
  Error *(*launch)(Device *, void *kernel, Launch launch, void *arguments);
  Error *(*event_create)(Device *, void **event);
  void (*event_destroy)(Device *, void *event);
  Error *(*event_record)(Device *, void *event);
  Error *(*event_seconds)(Device *, void *start, void *stop, double *seconds); /* After a wait. */

  /* For users' code. These streams are side streams, and NULL is the device's own queue. */
  Error *(*describe_kernel)(Device *, void *kernel, KernelFacts *facts);
  Error *(*launch_grid)(Device *, void *stream, void *kernel, Grid grid, void **arguments);
  Error *(*stream_create)(Device *, void **stream);
  void (*stream_destroy)(Device *, void *stream);
  Error *(*stream_follow)(Device *, void *stream); /* Makes it wait for what is queued now. */
  Error *(*stream_wait)(Device *, void *stream);
  bool (*stream_is_busy)(Device *, void *stream);
} Backend;

struct Device {
  const Backend *backend;
  DeviceInfo info;
  Activity activity;
  /* While the timer holds the queue: the word that, set to 1, lets it go. */
  volatile uint32_t *gate;
  /* Optional. Called when memory runs out, before an allocation, a load or a launch is tried again.
   * Releases cached device memory that nothing is about to use, and returns whether it had any. */
  bool (*reclaim)(void *context);
  void *reclaim_context;
  /* See stream.h. */
  Stream *streams;
  struct Postponed *postponed;
};

static inline bool device_reclaim(Device *device) {
  return device->reclaim && device->reclaim(device->reclaim_context);
}

Error *device_open_host(Device **device);
Error *device_open_cuda(int index, Device **device);
void device_describe_host(DeviceInfo *info);
Error *device_count_cuda(int *count);
Error *device_describe_cuda(int index, DeviceInfo *info);

/* Waits for queued work. Accepts NULL. */
void device_close(Device *device);

/* Allocating and releasing take effect in queue order. Zero bytes give NULL. */
Error *device_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address);
void device_release(Device *device, MemoryKind kind, void *address);

/* `from` may be reused as soon as this returns. */
Error *device_upload(Device *device, void *to, const void *from, int64_t bytes);

/* Waits for the bytes. */
Error *device_download(Device *device, void *to, const void *from, int64_t bytes);

/* The same two transfers, hidden from the timer: they leave `activity` as it is. They still open
 * the gate if they may wait. */
Error *device_upload_unobserved(Device *device, void *to, const void *from, int64_t bytes);
Error *device_download_unobserved(Device *device, void *to, const void *from, int64_t bytes);

/* Waits for the queue, and then copies on the host, to or from pinned memory. Unlike a copy by the
 * driver, this is sure not to wait for a side stream. */
Error *device_copy_pinned(Device *device, void *to, const void *from, int64_t bytes);

Error *device_set_bytes(Device *device, void *to, int value, int64_t bytes);
Error *device_wait(Device *device);

/* Must precede anything that may wait for the queue, or that wait would never end. */
void device_expect_wait(Device *device);

void device_open_gate(Device *device);
