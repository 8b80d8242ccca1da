/* The functions that a back end implements, and the fields that every device has. A device is a
 * GPU, or the host standing in for one, and has one queue of work (on a GPU, a CUDA stream).
 * Callers use device.h and stream.h, which are built on this file. */
#pragma once

#include "kernels/support/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The oldest CUDA whose driver and toolkit gpush can use. */
enum { MIN_CUDA_VERSION = 12040 };

/* The two arguments that "%d.%d" needs to print a version of CUDA. */
#define CUDA_VERSION_PARTS(version) (version) / 1000, (version) % 1000 / 10

typedef struct DeviceInfo {
  bool is_gpu;
  int index;
  char name[128];
  int64_t memory;
  /* The remaining fields are 0 on the host. */
  int architecture; /* 90 for sm_90 */
  int sm_count, threads_per_sm;
  int shared_per_block; /* The most bytes that a kernel can opt in to. */
  int shared_per_sm;
  int64_t l2_bytes;
  double peak_bandwidth; /* Bytes a second */
  int bus_width;         /* In bits. */
  bool has_ecc;
  bool lacks_pools; /* It cannot allocate in stream order, as some virtual GPUs cannot. */
  unsigned char uuid[16];
  int driver_cuda; /* The latest CUDA that the driver supports: 13000 for 13.0. */
} DeviceInfo;

/* An upload of up to this size is copied aside and queued. A larger upload waits for the queue. */
enum { MAX_ASYNC_UPLOAD_BYTES = 64 * 1024 };

/* Pinned memory is host memory that the device reaches at the same address. */
typedef enum MemoryKind { MEMORY_DEVICE, MEMORY_PINNED } MemoryKind;

typedef enum LaunchKind {
  LAUNCH_PLAIN,
  /* Programmatic dependent launch: the kernel may start before the previous kernel has ended, and
   * must itself wait before it uses that kernel's results. */
  LAUNCH_OVERLAPPING,
  LAUNCH_COOPERATIVE, /* All the blocks run at once, so they may wait for each other. */
} LaunchKind;

/* A launch of one of gpush's own kernels, which have one dimension. */
typedef struct Launch {
  int64_t blocks;
  int threads;
  int shared_bytes;
  LaunchKind kind;
} Launch;

/* The first architecture with clusters and tensor maps. */
enum { HOPPER = 90, TENSOR_MAP_BYTES = 128 };

/* A launch of a user's kernel, which may have three dimensions. */
typedef struct Grid {
  int blocks[3], threads[3];
  int shared_bytes;
  int cluster[3]; /* The blocks of a cluster, or zeros for none. */
  bool is_cooperative;
} Grid;

/* What the driver reports of a compiled kernel. */
typedef struct KernelFacts {
  int registers, shared_bytes, local_bytes, max_threads;
  int cluster[3];    /* From __cluster_dims__, or zeros. */
  int needs_cluster; /* Nonzero if it cannot run without one. */
} KernelFacts;

/* Running counts of what a device was asked to do. The timer compares them before and after some
 * work, to learn what kind of work it is. */
typedef struct Activity {
  uint64_t queued; /* Launches, copies and fills. */
  uint64_t waits;  /* Calls in which the host may have waited for the queue. */
  uint64_t loads;  /* Modules loaded. */
  /* Calls that may put work on other streams: native functions, launches on side streams, and a
   * host's requests for the stream. */
  uint64_t foreign;
  uint64_t user_launches; /* Launches of users' kernels on the queue. */
} Activity;

typedef struct Device Device;
typedef struct Stream Stream;
typedef struct Tensor Tensor;

typedef struct Backend {
  Error *(*allocate)(Device *, MemoryKind, int64_t bytes, void **address);
  void (*release)(Device *, MemoryKind, void *address);
  Error *(*free_bytes)(Device *, int64_t *bytes);
  Error *(*upload)(Device *, void *to, const void *from, int64_t bytes);
  Error *(*download)(Device *, void *to, const void *from, int64_t bytes);
  /* Queues a copy between places in device or pinned memory. */
  Error *(*copy)(Device *, void *to, const void *from, int64_t bytes);
  Error *(*set_bytes)(Device *, void *to, int value, int64_t bytes);
  Error *(*wait)(Device *);
  void (*close)(Device *);

  /* Only a GPU implements the remaining functions. */
  /* Prepares this thread for CUDA calls by other code, and gives the queue's CUDA stream. */
  Error *(*enter)(Device *, void **stream);
  Error *(*load)(Device *, const void *image, void **module);
  void (*unload)(Device *, void *module);
  Error *(*find_kernel)(Device *, void *module, const char *name, void **kernel);
  Error *(*launch)(Device *, void *kernel, Launch launch, void *arguments);
  Error *(*event_create)(Device *, void **event);
  void (*event_destroy)(Device *, void *event);
  Error *(*event_record)(Device *, void *event);
  /* Both events must have completed. */
  Error *(*event_seconds)(Device *, void *start, void *stop, double *seconds);
  /* Lets L2 evict the lines that an access policy has marked as persisting. */
  void (*unpin_l2)(Device *);
  /* Whether a kernel may read these bytes. */
  bool (*is_mapped)(Device *, const void *address, int64_t bytes);
  /* Waits for the work of every stream, whoever made it. Returns false if `limit` seconds pass
   * first, and otherwise sets `waited`. */
  bool (*wait_for_all)(Device *, double limit, double *waited);

  /* For users' code. `stream` is a side stream (stream.h); launch_grid also takes NULL, for the
   * device's own queue. */
  Error *(*describe_kernel)(Device *, void *kernel, KernelFacts *facts);
  Error *(*launch_grid)(Device *, void *stream, void *kernel, Grid grid, void **arguments);
  /* Gives the size of each parameter, up to `count` of them, and sets `count` to their number. */
  Error *(*measure_parameters)(Device *, void *kernel, int *sizes, int *count);
  /* The most blocks of such a launch that run at once: 0 if its cluster is too large. */
  Error *(*count_resident)(Device *, void *kernel, Grid grid, int64_t *blocks);
  Error *(*find_variable)(Device *, void *module, const char *name, void **address, int64_t *bytes);
  /* Writes the descriptor of a checked tensor (tensor.h). */
  Error *(*encode_tensor)(Device *, const Tensor *tensor, void *descriptor);
  Error *(*stream_create)(Device *, void **stream);
  void (*stream_destroy)(Device *, void *stream);
  /* Makes the stream wait for the work that is on the device's queue now. */
  Error *(*stream_follow)(Device *, void *stream);
  Error *(*stream_wait)(Device *, void *stream);
  bool (*stream_is_busy)(Device *, void *stream);
} Backend;

struct Device {
  const Backend *backend;
  DeviceInfo info;
  Activity activity;
  /* The gate is a kernel with which the timer holds back the queue until a whole sample is queued.
   * This is the word that the kernel waits for to become 1, or NULL while the gate is open. */
  volatile uint32_t *gate;
  /* Optional. Called when memory runs out, before an allocation, a load or a launch is tried again.
   * Releases cached device memory that nothing is about to use, and returns whether it had any. */
  bool (*reclaim)(void *context);
  void *reclaim_context;
  /* The side streams, and the releases that wait for them to be idle. See stream.h. */
  Stream *streams;
  struct DeferredRelease *deferred_releases;
  bool is_unsettled; /* The latest streams_settle gave up. */
};

/* Calls the `reclaim` hook, if there is one. Returns whether memory was released. */
static inline bool device_reclaim(Device *device) {
  return device->reclaim && device->reclaim(device->reclaim_context);
}

/* Whether allocating or releasing such memory may wait for every kernel that is running. */
static inline bool device_allocation_waits(const Device *device, MemoryKind kind) {
  return kind == MEMORY_PINNED || device->info.lacks_pools;
}

/* Lets the queue run, if the timer is holding it back. */
static inline void device_open_gate(Device *device) {
  if (device->gate) *device->gate = 1;
  device->gate = NULL;
}

/* Opens the gate and counts a wait. Call it before anything that may wait for the queue: behind a
 * closed gate, the queue does not advance. */
static inline void device_expect_wait(Device *device) {
  device_open_gate(device);
  device->activity.waits++;
}

/* Waits until all queued work is done. */
static inline Error *device_wait(Device *device) {
  device_expect_wait(device);
  return device->backend->wait(device);
}
