/* The part of the CUDA back end that only users' kernels need. */
#include "kernels/backend/cuda_backend.h"
#include "kernels/backend/tensor.h"

#include <string.h>

/* Also allows clusters of more than eight blocks, so that no launch has to. */
Error *cuda_describe_kernel(Device *device, void *kernel, KernelFacts *facts) {
  Cuda *cuda = make_current(device);
  const char *action = "inspect a kernel";
  const struct {
    CUfunction_attribute which;
    int architecture;
    int *value;
  } wanted[] = {{CU_FUNC_ATTRIBUTE_NUM_REGS, 0, &facts->registers},
                {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 0, &facts->shared_bytes},
                {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 0, &facts->local_bytes},
                {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0, &facts->max_threads},
                {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, HOPPER, &facts->cluster[0]},
                {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, HOPPER, &facts->cluster[1]},
                {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, HOPPER, &facts->cluster[2]},
                {CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET, HOPPER, &facts->needs_cluster}};
  for (int i = 0; i < COUNT_OF(wanted); i++)
    if (device->info.architecture >= wanted[i].architecture)
      TRY(CHECK(cuda, cuFuncGetAttribute(wanted[i].value, wanted[i].which, kernel), action));
  if (device->info.architecture < HOPPER) return NULL;
  return CHECK(cuda,
               cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
               action);
}

/* The driver gives no count. It refuses the first index that is too large. */
Error *cuda_measure_parameters(Device *device, void *kernel, int *sizes, int *count) {
  const Driver *driver = &make_current(device)->driver;
  for (int i = 0; i < *count; i++) {
    size_t offset = 0, size = 0;
    CUresult result = driver->cuFuncGetParamInfo(kernel, (size_t)i, &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE)
      *count = i;
    else
      TRY(driver_check(driver, result, "inspect a kernel"));
    sizes[i] = (int)size;
  }
  return NULL;
}

enum { MAX_ATTRIBUTES = 2 };

static CUlaunchConfig configure(Grid grid, CUstream stream, CUlaunchAttribute *attributes) {
  unsigned count = 0;
  if (grid.cluster[0])
    attributes[count++] = (CUlaunchAttribute){
        .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
        .value.clusterDim = {grid.cluster[0], grid.cluster[1], grid.cluster[2]}};
  if (grid.is_cooperative)
    attributes[count++] =
        (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
  return (CUlaunchConfig){
      grid.blocks[0],  grid.blocks[1],    grid.blocks[2], grid.threads[0], grid.threads[1],
      grid.threads[2], grid.shared_bytes, stream,         attributes,      count};
}

Error *cuda_launch_grid(Device *device, void *stream, void *kernel, Grid grid, void **arguments) {
  Cuda *cuda = make_current(device);
  CUlaunchAttribute attributes[MAX_ATTRIBUTES];
  CUlaunchConfig config = configure(grid, stream ? stream : cuda->stream, attributes);
  TRY_WITH_OOM_RETRY(cuda, cuLaunchKernelEx(&config, kernel, arguments, NULL), "launch a kernel");
  return NULL;
}

Error *cuda_count_resident(Device *device, void *kernel, Grid grid, int64_t *blocks) {
  Cuda *cuda = make_current(device);
  const char *action = "count the blocks that fit on the GPU";
  int count = 0, threads = grid.threads[0] * grid.threads[1] * grid.threads[2];
  if (!grid.cluster[0]) {
    TRY(CHECK(cuda,
              cuOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel, threads,
                                                          (size_t)grid.shared_bytes),
              action));
    *blocks = (int64_t)count * device->info.sm_count;
    return NULL;
  }
  CUlaunchAttribute attributes[MAX_ATTRIBUTES];
  CUlaunchConfig config = configure(grid, cuda->stream, attributes);
  CUresult result = cuda->driver.cuOccupancyMaxActiveClusters(&count, kernel, &config);
  if (result == CUDA_ERROR_INVALID_CLUSTER_SIZE)
    count = 0;
  else
    TRY(driver_check(&cuda->driver, result, action));
  *blocks = (int64_t)count * grid.cluster[0] * grid.cluster[1] * grid.cluster[2];
  return NULL;
}

Error *cuda_find_variable(Device *device, void *module, const char *name, void **address,
                          int64_t *bytes) {
  Cuda *cuda = make_current(device);
  size_t size = 0;
  TRY_WITH_OOM_RETRY(cuda, cuModuleGetGlobal((CUdeviceptr *)address, &size, module, name),
                     "find a variable");
  *bytes = (int64_t)size;
  return NULL;
}

/* The driver has no signed type narrower than 32 bits. Only a reduction tells the two apart. */
static CUtensorMapDataType data_type(Scalar scalar) {
  switch (scalar) {
  case SCALAR_I32: return CU_TENSOR_MAP_DATA_TYPE_INT32;
  case SCALAR_U32: return CU_TENSOR_MAP_DATA_TYPE_UINT32;
  case SCALAR_I64: return CU_TENSOR_MAP_DATA_TYPE_INT64;
  case SCALAR_U64: return CU_TENSOR_MAP_DATA_TYPE_UINT64;
  case SCALAR_F16: return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  case SCALAR_BF16: return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
  case SCALAR_F32: return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  case SCALAR_F64: return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
  default:
    return scalar_size(scalar) == 1 ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                    : CU_TENSOR_MAP_DATA_TYPE_UINT16;
  }
}

/* The driver lists the innermost dimension first, and has strides in bytes for the others only. */
Error *cuda_encode_tensor(Device *device, const Tensor *tensor, void *descriptor) {
  Cuda *cuda = make_current(device);
  Scalar scalar = tensor->type.fields[0];
  cuuint64_t shape[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
  cuuint32_t box[TENSOR_MAX_RANK], steps[TENSOR_MAX_RANK];
  for (int i = 0, from = tensor->rank - 1; from >= 0; i++, from--) {
    shape[i] = (cuuint64_t)tensor->shape[from];
    strides[i] = (cuuint64_t)(tensor->strides[from] * scalar_size(scalar));
    box[i] = (cuuint32_t)tensor->box[from];
    steps[i] = 1;
  }
  CUtensorMap map;
  TRY(CHECK(cuda,
            cuTensorMapEncodeTiled(&map, data_type(scalar), (cuuint32_t)tensor->rank,
                                   tensor->address, shape, strides + 1, box, steps,
                                   CU_TENSOR_MAP_INTERLEAVE_NONE,
                                   (CUtensorMapSwizzle)tensor_swizzle_number(tensor),
                                   (CUtensorMapL2promotion)tensor_promotion_number(tensor),
                                   CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
            "make a tensor map"));
  memcpy(descriptor, &map, TENSOR_MAP_BYTES);
  return NULL;
}
