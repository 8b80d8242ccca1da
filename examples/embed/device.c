#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail(const char *why) {
  fprintf(stderr, "embed: %s\n", why);
  exit(EXIT_FAILURE);
}

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>

static void check(cudaError_t status) {
  if (status != cudaSuccess) fail(cudaGetErrorString(status));
}
#define CUDA(call) check(call)
#else
#define CUDA(call) fail("this was built without the CUDA Toolkit; set GPUSH_BACKEND=host")
#endif

void *device_allocate(Device device, size_t bytes) {
  void *memory = NULL;
  if (device.gpu < 0) {
    memory = malloc(bytes);
  } else {
    CUDA(cudaSetDevice(device.gpu));
    CUDA(cudaMalloc(&memory, bytes));
  }
  if (!memory) fail("out of memory");
  return memory;
}

void device_free(Device device, void *memory) {
  if (device.gpu < 0)
    free(memory);
  else
    CUDA(cudaFree(memory));
}

void device_copy(Device device, void *to, const void *from, size_t bytes) {
  if (bytes == 0) return;
  if (device.gpu < 0) {
    memcpy(to, from, bytes);
  } else {
    CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device.stream));
    CUDA(cudaStreamSynchronize(device.stream));
  }
}
