/* Work is done as it is queued, so contexts, streams, events and pools are only counted. */
#include "tests/simt/driver/trouble.h"

#include <string.h>

/* gpush takes a null handle for one that was never made. */
static CUresult give_handle(const char *function, void *made) {
  static char nothing;
  CUresult trouble = trouble_in(function);
  if (trouble) return trouble;
  memcpy(made, &(void *){&nothing}, sizeof(void *));
  simt_trouble.live++;
  return CUDA_SUCCESS;
}

#define MAKE(made) give_handle(__func__, made)
#define NOTHING() trouble_in(__func__)

CUresult cuDevicePrimaryCtxRetain(CUcontext *made, CUdevice device) { return MAKE(made); }
CUresult cuDevicePrimaryCtxRelease(CUdevice device) { return RELEASED(); }
CUresult cuCtxSetCurrent(CUcontext context) { return NOTHING(); }
CUresult cuStreamCreate(CUstream *made, unsigned flags) { return MAKE(made); }
CUresult cuStreamDestroy(CUstream stream) { return RELEASED(); }
CUresult cuStreamQuery(CUstream stream) { return NOTHING(); }
CUresult cuEventCreate(CUevent *made, unsigned flags) { return MAKE(made); }
CUresult cuEventDestroy(CUevent event) { return RELEASED(); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return NOTHING(); }
CUresult cuMemPoolCreate(CUmemoryPool *made, const CUmemPoolProps *p) { return MAKE(made); }
CUresult cuMemPoolDestroy(CUmemoryPool pool) { return RELEASED(); }

CUresult cuStreamSynchronize(CUstream stream) {
  trouble_pass_gate(__func__);
  return NOTHING();
}

/* The shim is no source of timings. Only a test of faults gets a figure, so that its sweep runs. */
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
  MAY_FAIL();
  *milliseconds = 1;
  return *simt_trouble.function ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}
