/* Finds GPUs, and opens one for the CUDA back end. */
#include "kernels/backend/cuda_backend.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_ARCHITECTURE = 75 };

static Error *read_attributes(const Cuda *cuda, DeviceInfo *info) {
  int major = 0, minor = 0, l2_bytes = 0, kilohertz = 0, ecc = 0, pools = 0;
  const struct {
    CUdevice_attribute which;
    int *value;
  } wanted[] = {{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
                {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
                {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->sm_count},
                {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &info->threads_per_sm},
                {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &info->shared_per_block},
                {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, &info->shared_per_sm},
                {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &l2_bytes},
                {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &kilohertz},
                {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &info->bus_width},
                {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, &ecc},
                {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, &pools}};
  for (int i = 0; i < COUNT_OF(wanted); i++)
    TRY(CHECK(cuda, cuDeviceGetAttribute(wanted[i].value, wanted[i].which, cuda->handle),
              "identify the GPU"));
  info->architecture = 10 * major + minor;
  info->l2_bytes = l2_bytes;
  info->peak_bandwidth = 2e3 * kilohertz * info->bus_width / 8;
  info->has_ecc = ecc != 0;
  info->lacks_pools = pools == 0;
  return NULL;
}

static Error *count_devices(Cuda *cuda, int *count) {
  TRY(driver_open(&cuda->driver));
  return CHECK(cuda, cuDeviceGetCount(count), "count the GPUs");
}

static Error *describe(Cuda *cuda, int index, DeviceInfo *info) {
  int count = 0;
  TRY(count_devices(cuda, &count));
  if (index >= count)
    return error_new("there is no GPU %d: the driver sees %d; gpush --devices lists them", index,
                     count);
  *info = (DeviceInfo){.is_gpu = true, .index = index};
  size_t memory = 0;
  const char *action = "identify the GPU";
  TRY(CHECK(cuda, cuDeviceGet(&cuda->handle, index), action));
  TRY(CHECK(cuda, cuDeviceGetName(info->name, sizeof info->name, cuda->handle), action));
  TRY(CHECK(cuda, cuDeviceTotalMem(&memory, cuda->handle), action));
  info->memory = (int64_t)memory;
  CUuuid uuid = {{0}};
  TRY(CHECK(cuda, cuDeviceGetUuid(&uuid, cuda->handle), action));
  memcpy(info->uuid, uuid.bytes, sizeof info->uuid);
  TRY(CHECK(cuda, cuDriverGetVersion(&info->driver_cuda), action));
  return read_attributes(cuda, info);
}

/* The pool never returns freed memory to the driver by itself, so a buffer that timed work
 * allocates costs no system call. */
static Error *make_pool(Cuda *cuda) {
  CUmemPoolProps properties = {
      .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
      .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = cuda->handle}};
  cuuint64_t threshold = UINT64_MAX;
  const char *action = "make a memory pool";
  TRY(CHECK(cuda, cuMemPoolCreate(&cuda->pool, &properties), action));
  return CHECK(cuda,
               cuMemPoolSetAttribute(cuda->pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold),
               action);
}

static Error *initialize(Cuda *cuda, int index) {
  DeviceInfo *info = &cuda->device.info;
  TRY(describe(cuda, index, info));
  if (info->architecture < MIN_ARCHITECTURE)
    return error_new("%s is sm_%d, and gpush needs sm_%d or later; choose another GPU with "
                     "--device, or use --backend host",
                     info->name, info->architecture, MIN_ARCHITECTURE);
  TRY(CHECK(cuda, cuDevicePrimaryCtxRetain(&cuda->context, cuda->handle), "open the GPU"));
  TRY(CHECK(cuda, cuCtxSetCurrent(cuda->context), "open the GPU"));
  /* A blocking stream stays in order with what other code queues on the default stream. */
  TRY(CHECK(cuda, cuStreamCreate(&cuda->stream, CU_STREAM_DEFAULT), "make a stream"));
  TRY(CHECK(cuda, cuMemHostAlloc((void **)&cuda->staging, STAGING_BYTES, 0), "pin memory"));
  return info->lacks_pools ? NULL : make_pool(cuda);
}

Error *device_count_cuda(int *count) {
  Cuda cuda = {0};
  return count_devices(&cuda, count);
}

Error *device_describe_cuda(int index, DeviceInfo *info) {
  Cuda cuda = {0};
  return describe(&cuda, index, info);
}

Error *device_open_cuda(int index, Device **device) {
  Cuda *cuda = calloc(1, sizeof *cuda);
  if (!cuda) return error_no_host_memory();
  cuda->device.backend = &cuda_backend;
  Error *error = initialize(cuda, index);
  if (error)
    cuda_backend.close(&cuda->device);
  else
    *device = &cuda->device;
  return error;
}
