/* The CUDA back end: the device's primary context, one stream, and a stream-ordered pool if the GPU
 * has such pools. */
#include "kernels/backend/cuda_backend.h"

#include "kernels/support/clock.h"
#include "kernels/support/integers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MIN_OVERLAP_ARCHITECTURE = 90 };

static Error *cuda_enter(Device *device, void **stream) {
  *stream = make_current(device)->stream;
  return NULL;
}

static Error *cuda_wait(Device *device) {
  Cuda *cuda = make_current(device);
  TRY(CHECK(cuda, cuStreamSynchronize(cuda->stream), "wait for the GPU"));
  cuda->staged = 0;
  return NULL;
}

Error *cuda_free_unused_memory(Cuda *cuda) {
  device_reclaim(&cuda->device);
  TRY(device_wait(&cuda->device));
  if (!cuda->pool) return NULL;
  return CHECK(cuda, cuMemPoolTrimTo(cuda->pool, 0), "shrink the memory pool");
}

static Error *allocate_on_gpu(Cuda *cuda, size_t bytes, void **address) {
  CUdeviceptr *pointer = (CUdeviceptr *)address;
  if (bytes > (size_t)cuda->device.info.memory) return error_of_kind(ERROR_NO_MEMORY, "too large");
  if (cuda->pool)
    TRY_WITH_OOM_RETRY(cuda, cuMemAllocFromPoolAsync(pointer, bytes, cuda->pool, cuda->stream),
                       "allocate memory");
  else
    TRY_WITH_OOM_RETRY(cuda, cuMemAlloc(pointer, bytes), "allocate memory");
  return NULL;
}

static Error *cuda_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address) {
  Cuda *cuda = make_current(device);
  if (kind == MEMORY_DEVICE) return allocate_on_gpu(cuda, (size_t)bytes, address);
  return CHECK(cuda, cuMemHostAlloc(address, (size_t)bytes, CU_MEMHOSTALLOC_DEVICEMAP),
               "pin memory");
}

static void cuda_release(Device *device, MemoryKind kind, void *address) {
  Cuda *cuda = make_current(device);
  if (kind == MEMORY_PINNED)
    cuda->driver.cuMemFreeHost(address);
  else if (cuda->pool)
    cuda->driver.cuMemFreeAsync((CUdeviceptr)address, cuda->stream);
  else
    cuda->driver.cuMemFree((CUdeviceptr)address);
}

/* Counts the pool's unused memory as free, since gpush can allocate from it. */
static Error *cuda_free_bytes(Device *device, int64_t *bytes) {
  Cuda *cuda = make_current(device);
  size_t outside_pool = 0, total = 0;
  cuuint64_t reserved = 0, used = 0;
  const char *action = "measure free memory";
  TRY(CHECK(cuda, cuMemGetInfo(&outside_pool, &total), action));
  *bytes = (int64_t)outside_pool;
  if (!cuda->pool) return NULL;
  TRY(CHECK(cuda,
            cuMemPoolGetAttribute(cuda->pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &reserved),
            action));
  TRY(CHECK(cuda, cuMemPoolGetAttribute(cuda->pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used),
            action));
  *bytes += (int64_t)(reserved - used);
  return NULL;
}

static Error *queue_copy(Device *device, void *to, const void *from, int64_t bytes) {
  Cuda *cuda = make_current(device);
  return CHECK(cuda, cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, (size_t)bytes, cuda->stream),
               "copy memory");
}

static Error *copy_and_wait(Device *device, void *to, const void *from, int64_t bytes) {
  TRY(queue_copy(device, to, from, bytes));
  return cuda_wait(device);
}

/* CUDA may read a queued copy's source at any time until the stream gets past the copy. */
static Error *cuda_upload(Device *device, void *to, const void *from, int64_t bytes) {
  enum { ALIGNMENT = 16 };
  if (bytes > MAX_ASYNC_UPLOAD_BYTES) return copy_and_wait(device, to, from, bytes);
  Cuda *cuda = (Cuda *)device;
  if (cuda->staged + bytes > STAGING_BYTES) TRY(device_wait(device));
  char *source = memcpy(cuda->staging + cuda->staged, from, (size_t)bytes);
  cuda->staged += round_up(bytes, ALIGNMENT);
  return queue_copy(device, to, source, bytes);
}

static Error *cuda_set_bytes(Device *device, void *to, int value, int64_t bytes) {
  Cuda *cuda = make_current(device);
  return CHECK(cuda,
               cuMemsetD8Async((CUdeviceptr)to, (unsigned char)value, (size_t)bytes, cuda->stream),
               "fill memory");
}

static Error *cuda_load(Device *device, const void *image, void **module) {
  Cuda *cuda = make_current(device);
  TRY_WITH_OOM_RETRY(cuda, cuModuleLoadData((CUmodule *)module, image), "load compiled code");
  return NULL;
}

static void cuda_unload(Device *device, void *module) {
  make_current(device)->driver.cuModuleUnload(module);
}

/* Also raises the kernel's limit on dynamic shared memory, so that no launch has to. */
static Error *cuda_find_kernel(Device *device, void *module, const char *name, void **kernel) {
  Cuda *cuda = make_current(device);
  const char *action = "load a kernel";
  int static_bytes = 0;
  TRY_WITH_OOM_RETRY(cuda, cuModuleGetFunction((CUfunction *)kernel, module, name), action);
  TRY(CHECK(cuda, cuFuncGetAttribute(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *kernel),
            action));
  return CHECK(cuda,
               cuFuncSetAttribute(*kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  device->info.shared_per_block - static_bytes),
               action);
}

static Error *launch_with_attribute(Cuda *cuda, void *kernel, Launch launch, void *arguments) {
  CUlaunchAttribute overlap = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
  CUlaunchAttribute cooperation = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
  CUlaunchConfig config = {.gridDimX = (unsigned)launch.blocks,
                           .gridDimY = 1,
                           .gridDimZ = 1,
                           .blockDimX = (unsigned)launch.threads,
                           .blockDimY = 1,
                           .blockDimZ = 1,
                           .sharedMemBytes = (unsigned)launch.shared_bytes,
                           .hStream = cuda->stream,
                           .attrs = launch.kind == LAUNCH_COOPERATIVE ? &cooperation : &overlap,
                           .numAttrs = 1};
  TRY_WITH_OOM_RETRY(cuda, cuLaunchKernelEx(&config, kernel, &arguments, NULL), "launch a kernel");
  return NULL;
}

static Error *cuda_launch(Device *device, void *kernel, Launch launch, void *arguments) {
  Cuda *cuda = make_current(device);
  if (launch.blocks > INT32_MAX) return error_new("there are too many items for one launch");
  if (launch.kind == LAUNCH_COOPERATIVE ||
      (launch.kind == LAUNCH_OVERLAPPING && device->info.architecture >= MIN_OVERLAP_ARCHITECTURE))
    return launch_with_attribute(cuda, kernel, launch, arguments);
  TRY_WITH_OOM_RETRY(cuda,
                     cuLaunchKernel(kernel, (unsigned)launch.blocks, 1, 1, (unsigned)launch.threads,
                                    1, 1, (unsigned)launch.shared_bytes, cuda->stream, &arguments,
                                    NULL),
                     "launch a kernel");
  return NULL;
}

static Error *cuda_event_create(Device *device, void **event) {
  Cuda *cuda = make_current(device);
  return CHECK(cuda, cuEventCreate((CUevent *)event, CU_EVENT_DEFAULT), "make an event");
}

static void cuda_event_destroy(Device *device, void *event) {
  make_current(device)->driver.cuEventDestroy(event);
}

static Error *cuda_event_record(Device *device, void *event) {
  Cuda *cuda = make_current(device);
  return CHECK(cuda, cuEventRecord(event, cuda->stream), "record an event");
}

static Error *cuda_event_seconds(Device *device, void *start, void *stop, double *seconds) {
  Cuda *cuda = make_current(device);
  float milliseconds = 0;
  TRY(CHECK(cuda, cuEventElapsedTime(&milliseconds, start, stop), "read the timer"));
  *seconds = milliseconds * 1e-3;
  return NULL;
}

static void cuda_unpin_l2(Device *device) {
  make_current(device)->driver.cuCtxResetPersistingL2Cache();
}

static bool cuda_is_mapped(Device *device, const void *address, int64_t bytes) {
  const Driver *driver = &make_current(device)->driver;
  CUdeviceptr first = (CUdeviceptr)address, last = first + (CUdeviceptr)bytes - 1, mapped = 0;
  CUpointer_attribute which = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  return driver->cuPointerGetAttribute(&mapped, which, first) == CUDA_SUCCESS && mapped == first &&
         driver->cuPointerGetAttribute(&mapped, which, last) == CUDA_SUCCESS && mapped == last;
}

/* A fault of the device ends this wait too. The next wait for the queue reports the fault. */
static void *wait_for_context(void *device) {
  Cuda *cuda = make_current(device);
  double began = clock_seconds();
  cuda->driver.cuCtxSynchronize();
  cuda->waited_seconds = clock_seconds() - began;
  return NULL;
}

static bool join_waiter(Cuda *cuda, double limit) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  double seconds = (double)deadline.tv_nsec * 1e-9 + limit;
  deadline.tv_sec += (time_t)seconds;
  deadline.tv_nsec = (long)(fmod(seconds, 1) * 1e9);
  if (cuda->has_waiter) cuda->has_waiter = pthread_timedjoin_np(cuda->waiter, NULL, &deadline) != 0;
  return !cuda->has_waiter;
}

/* cuCtxSynchronize has no time limit, and never returns while a persistent kernel runs. So another
 * thread calls it. Polling an event of cuCtxRecordEvent would not do: the default stream waits for
 * that event. */
static bool cuda_wait_for_all(Device *device, double limit, double *waited) {
  Cuda *cuda = (Cuda *)device;
  if (!join_waiter(cuda, limit)) return false;
  cuda->has_waiter = pthread_create(&cuda->waiter, NULL, wait_for_context, cuda) == 0;
  if (!cuda->has_waiter || !join_waiter(cuda, limit)) return false;
  *waited = cuda->waited_seconds;
  return true;
}

/* The stream is non-blocking. Otherwise, work that a library queues on the default stream would
 * wait for it. */
static Error *cuda_stream_create(Device *device, void **stream) {
  Cuda *cuda = make_current(device);
  return CHECK(cuda, cuStreamCreate((CUstream *)stream, CU_STREAM_NON_BLOCKING), "make a stream");
}

static void cuda_stream_destroy(Device *device, void *stream) {
  make_current(device)->driver.cuStreamDestroy(stream);
}

/* The event can be destroyed at once: the driver keeps it for as long as a stream waits for it. */
static Error *cuda_stream_follow(Device *device, void *stream) {
  Cuda *cuda = make_current(device);
  CUevent event = NULL;
  TRY(CHECK(cuda, cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "make an event"));
  Error *error = cuda_event_record(device, event);
  if (!error) error = CHECK(cuda, cuStreamWaitEvent(stream, event, 0), "order two streams");
  cuda->driver.cuEventDestroy(event);
  return error;
}

static Error *cuda_stream_wait(Device *device, void *stream) {
  Cuda *cuda = make_current(device);
  return CHECK(cuda, cuStreamSynchronize(stream), "wait for a side stream");
}

static bool cuda_stream_is_busy(Device *device, void *stream) {
  return make_current(device)->driver.cuStreamQuery(stream) == CUDA_ERROR_NOT_READY;
}

/* Other code in the process may share the primary context, so it is released and never reset. */
static void cuda_close(Device *device) {
  Cuda *cuda = (Cuda *)device;
  if (!join_waiter(cuda, 1)) return; /* A kernel is still running, and the waiter uses `cuda`. */
  if (cuda->stream) cuda->driver.cuStreamDestroy(cuda->stream);
  if (cuda->staging) cuda->driver.cuMemFreeHost(cuda->staging);
  if (cuda->pool) cuda->driver.cuMemPoolDestroy(cuda->pool);
  if (cuda->context) cuda->driver.cuDevicePrimaryCtxRelease(cuda->handle);
  free(cuda);
}

const Backend cuda_backend = {
    .allocate = cuda_allocate,
    .release = cuda_release,
    .free_bytes = cuda_free_bytes,
    .upload = cuda_upload,
    .download = copy_and_wait,
    .copy = queue_copy,
    .set_bytes = cuda_set_bytes,
    .wait = cuda_wait,
    .close = cuda_close,
    .enter = cuda_enter,
    .load = cuda_load,
    .unload = cuda_unload,
    .find_kernel = cuda_find_kernel,
    .launch = cuda_launch,
    .event_create = cuda_event_create,
    .event_destroy = cuda_event_destroy,
    .event_record = cuda_event_record,
    .event_seconds = cuda_event_seconds,
    .unpin_l2 = cuda_unpin_l2,
    .is_mapped = cuda_is_mapped,
    .wait_for_all = cuda_wait_for_all,
    .describe_kernel = cuda_describe_kernel,
    .launch_grid = cuda_launch_grid,
    .measure_parameters = cuda_measure_parameters,
    .count_resident = cuda_count_resident,
    .find_variable = cuda_find_variable,
    .encode_tensor = cuda_encode_tensor,
    .stream_create = cuda_stream_create,
    .stream_destroy = cuda_stream_destroy,
    .stream_follow = cuda_stream_follow,
    .stream_wait = cuda_stream_wait,
    .stream_is_busy = cuda_stream_is_busy,
};
