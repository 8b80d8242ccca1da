#include "kernels/backend/occupancy.h"

const char *occupancy_limit_name(OccupancyLimit limit) {
  static const char *const names[] = {[OCCUPANCY_WARPS] = "warps",
                                      [OCCUPANCY_BLOCKS] = "blocks",
                                      [OCCUPANCY_REGISTERS] = "registers",
                                      [OCCUPANCY_SHARED] = "shared memory"};
  return names[limit];
}

#ifdef GPUSH_CUDA_ROOT
#include <cuda_occupancy.h>

/* These are the same on every GPU from sm_75 on. */
enum { WARP = 32, MAX_BLOCK_THREADS = 1024, SM_REGISTERS = 65536, DEFAULT_SHARED_BYTES = 48 << 10 };

static cudaOccDeviceProp properties_of(const DeviceInfo *info) {
  return (cudaOccDeviceProp){.computeMajor = info->architecture / 10,
                             .computeMinor = info->architecture % 10,
                             .maxThreadsPerBlock = MAX_BLOCK_THREADS,
                             .maxThreadsPerMultiprocessor = info->threads_per_sm,
                             .regsPerBlock = SM_REGISTERS,
                             .regsPerMultiprocessor = SM_REGISTERS,
                             .warpSize = WARP,
                             .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
                             .sharedMemPerMultiprocessor = (size_t)info->shared_per_sm,
                             .numSms = info->sm_count,
                             .sharedMemPerBlockOptin = (size_t)info->shared_per_block,
                             .reservedSharedMemPerBlock =
                                 (size_t)(info->shared_per_sm - info->shared_per_block)};
}

static OccupancyLimit first_limit(unsigned factors) {
  if (factors & OCC_LIMIT_WARPS) return OCCUPANCY_WARPS;
  if (factors & OCC_LIMIT_BLOCKS) return OCCUPANCY_BLOCKS;
  return factors & OCC_LIMIT_REGISTERS ? OCCUPANCY_REGISTERS : OCCUPANCY_SHARED;
}

Error *occupancy_of(const DeviceInfo *info, BlockResources block, Occupancy *occupancy) {
  cudaOccDeviceProp properties = properties_of(info);
  cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = MAX_BLOCK_THREADS,
                                  .numRegs = block.registers,
                                  .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                  .maxDynamicSharedSizeBytes = properties.sharedMemPerBlockOptin};
  cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
  cudaOccResult result = {0};
  cudaOccError status = cudaOccMaxActiveBlocksPerMultiprocessor(
      &result, &properties, &kernel, &state, block.threads, (size_t)block.shared_bytes);
  if (status == CUDA_OCC_ERROR_INVALID_INPUT)
    return error_new("cannot compute the occupancy of a block of %d threads", block.threads);
  if (status != CUDA_OCC_SUCCESS)
    return error_new("cannot compute occupancy on sm_%d; build gpush with a newer CUDA Toolkit",
                     info->architecture);
  int blocks = result.activeBlocksPerMultiprocessor;
  int warps = blocks * ((block.threads + WARP - 1) / WARP);
  *occupancy = (Occupancy){blocks, warps, (double)warps * WARP / info->threads_per_sm,
                           first_limit(result.limitingFactors)};
  return NULL;
}
#else
Error *occupancy_of(const DeviceInfo *info, BlockResources block, Occupancy *occupancy) {
  (void)info, (void)block, (void)occupancy;
  return error_new("this gpush was built without the CUDA Toolkit; install that, and build again");
}
#endif
