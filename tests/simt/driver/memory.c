/* Device memory, taken from the host's heap. The pool caches nothing, so a use after free is seen.
 */
#include "tests/simt/driver/injection.h"
#include "tests/simt/driver/junk.h"
#include "tests/simt/driver/seal.h"

#include <malloc.h>

#define CAPACITY ((size_t)2 << 30)

enum { ALIGNMENT = 256 };

static size_t used;

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  MAY_FAIL();
  *bytes = CAPACITY;
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *unused, size_t *total) {
  MAY_FAIL();
  *unused = CAPACITY - used;
  *total = CAPACITY;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute which, void *value) {
  MAY_FAIL();
  *(cuuint64_t *)value = used;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute which, void *value) {
  MAY_FAIL();
  return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes) {
  MAY_FAIL();
  return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *address, size_t bytes) {
  void *memory = bytes <= CAPACITY - used ? junk_allocate(bytes, ALIGNMENT) : NULL;
  if (!memory) return CUDA_ERROR_OUT_OF_MEMORY;
  used += bytes;
  seal_add(memory, bytes);
  simt_injection.live++;
  *address = (CUdeviceptr)memory;
  return CUDA_SUCCESS;
}

/* Under AddressSanitizer, malloc_usable_size gives exactly the size that was requested. */
static void release(CUdeviceptr address) {
  used -= malloc_usable_size((void *)address);
  seal_remove((void *)address);
  free((void *)address);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                 CUstream stream) {
  MAY_FAIL();
  return pool ? allocate(address, bytes) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  release(address);
  return RELEASED();
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  gate_must_be_open(__func__);
  MAY_FAIL();
  return allocate(address, bytes);
}

CUresult cuMemFree(CUdeviceptr address) {
  gate_must_be_open(__func__);
  release(address);
  return RELEASED();
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
  gate_must_be_open(__func__);
  MAY_FAIL();
  *address = bytes <= CAPACITY ? junk_allocate(bytes, ALIGNMENT) : NULL;
  simt_injection.live += *address != NULL;
  return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFreeHost(void *address) {
  gate_must_be_open(__func__);
  free(address);
  return RELEASED();
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
  MAY_FAIL();
  seal_open_all();
  memset((void *)to, value, bytes);
  seal_close_all();
  return CUDA_SUCCESS;
}
