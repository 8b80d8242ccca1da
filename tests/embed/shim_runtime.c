/* What examples/embed uses of the CUDA runtime, for the SIMT shim, on which the real one cannot
 * start. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>

const char *cudaGetErrorString(cudaError_t error) { return error ? "refused" : "no error"; }

cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; }

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  *devPtr = malloc(size);
  return *devPtr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *devPtr) {
  free(devPtr);
  return cudaSuccess;
}

/* The example is meant to use gpush's stream, and not the default one. */
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (kind != cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (cuMemcpyAsync((CUdeviceptr)dst, (CUdeviceptr)src, count, stream) != CUDA_SUCCESS ||
      cuStreamSynchronize(stream) != CUDA_SUCCESS)
    return cudaErrorUnknown;
  return cudaStreamSynchronize(stream);
}
