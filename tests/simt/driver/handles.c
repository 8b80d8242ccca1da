/* Contexts, streams, events and pools. Work is done as it is queued, so they are only counted. */
#include "tests/simt/driver/copies.h"
#include "tests/simt/driver/injection.h"

#include <stdlib.h>
#include <string.h>

/* The handle must not be NULL, which to gpush means that it was never created. */
static CUresult give_handle(const char *function, void *made) {
  static char nothing;
  CUresult error = injected_error(function);
  if (error) return error;
  memcpy(made, &(void *){&nothing}, sizeof(void *));
  simt_injection.live++;
  return CUDA_SUCCESS;
}

#define MAKE(made) give_handle(__func__, made)
#define NOTHING() injected_error(__func__)

CUresult cuDevicePrimaryCtxRetain(CUcontext *made, CUdevice device) { return MAKE(made); }
CUresult cuDevicePrimaryCtxRelease(CUdevice device) { return RELEASED(); }
CUresult cuCtxSetCurrent(CUcontext context) { return NOTHING(); }
CUresult cuStreamCreate(CUstream *made, unsigned flags) { return MAKE(made); }
CUresult cuStreamDestroy(CUstream stream) { return RELEASED(); }
CUresult cuStreamQuery(CUstream stream) { return NOTHING(); }
CUresult cuEventCreate(CUevent *made, unsigned flags) { return MAKE(made); }
CUresult cuEventDestroy(CUevent event) { return RELEASED(); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return NOTHING(); }
CUresult cuMemPoolDestroy(CUmemoryPool pool) { return RELEASED(); }

CUresult cuMemPoolCreate(CUmemoryPool *made, const CUmemPoolProps *properties) {
  return getenv("GPUSH_SIMT_NO_POOLS") ? CUDA_ERROR_NOT_SUPPORTED : MAKE(made);
}

CUresult cuStreamSynchronize(CUstream stream) {
  copies_check_sources();
  gate_must_be_open(__func__);
  return NOTHING();
}

/* The shim refuses to give timings, except 1 ms to a test that injects errors and needs a sweep. */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
  MAY_FAIL();
  *milliseconds = 1;
  return *simt_injection.function ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}
