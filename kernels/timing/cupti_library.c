#include "kernels/timing/cupti_library.h"

#ifdef GPUSH_HAS_CUPTI

#include "kernels/jit/toolkit.h"
#include "kernels/support/library.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

/* These are process globals because CUPTI itself has one state for the process. Only the thread
 * that has claimed CUPTI uses `subscriber`. */
struct CuptiFunctions cupti;
static bool is_open, can_count;
static Path library_name, library_file;
static CUpti_SubscriberHandle subscriber;

#define X(name) LIBRARY_SYMBOL(&cupti, name),

/* CUPTI opens the two libraries of the counters by their bare names, which succeeds outside the
 * loader's folders only if they are already open. */
static bool bind_counters(void *library) {
#ifdef GPUSH_HAS_COUNTERS
  const LibrarySymbol symbols[] = {CUPTI_COUNTER_FUNCTIONS(X)};
  if (library_bind(library, symbols, COUNT_OF(symbols))) return false;
  library_open_beside(library, "libnvperf_host.so");
  library_open_beside(library, "libnvperf_target.so");
  return true;
#else
  return (void)library, false;
#endif
}

/* The library has the toolkit's major version. A newer one's records only add fields. */
static void open_library(void) {
  const LibrarySymbol symbols[] = {CUPTI_TRACE_FUNCTIONS(X)};
  Toolkit toolkit;
  Error *error = toolkit_choose(&toolkit);
  int version = error ? CUDA_VERSION : toolkit.version;
  error_free(error);
  error_free(path_format(&library_name, "libcupti.so.%d", version / 1000));
  void *library = toolkit_open_library(library_name.text);
  is_open = library && !library_bind(library, symbols, COUNT_OF(symbols));
  can_count = is_open && bind_counters(library);
  struct link_map *map = NULL;
  if (is_open && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0)
    error_free(path_format(&library_file, "%s", map->l_name));
}

#undef X

Error *cupti_open(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_library);
  if (is_open) return NULL;
  return error_new(
      "CUPTI (%s) was not found; install the CUDA Toolkit's package cuda-cupti, or add "
      "its folder to LD_LIBRARY_PATH",
      library_name.text);
}

Error *cupti_locate(Path *path) {
  TRY(cupti_open());
  *path = library_file;
  return NULL;
}

Error *cupti_open_counters(void) {
  TRY(cupti_open());
  if (can_count) return NULL;
#ifdef GPUSH_HAS_COUNTERS
  return error_new(
      "counters need the CUPTI of CUDA 12.6 or later; set CUDA_HOME to such a toolkit");
#else
  return error_new(
      "counters need the CUPTI of CUDA 12.6 or later; build gpush with such a toolkit");
#endif
}

Error *cupti_check(CUptiResult result, const char *function) {
  const char *name = "an unknown error";
  switch (result) {
  case CUPTI_SUCCESS: return NULL;
  case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    return error_new("another profiler, such as Nsight or PyTorch's, is using CUPTI; run gpush "
                     "without it");
  case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    return error_new("the driver lets only administrators read them; run as root or with "
                     "CAP_PERFMON, or give the kernel module nvidia the option "
                     "NVreg_RestrictProfilingToAdminUsers=0");
  case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
    return error_new("profiling is turned off for this virtual GPU; its host can turn it on");
  case CUPTI_ERROR_HARDWARE_BUSY:
    return error_new("another program is reading this GPU's counters; stop it, or for DCGM run "
                     "'dcgmi profile --pause'");
  default:
    cupti.cuptiGetResultString(result, &name);
    return error_new("%s failed with %s; check that the driver is as new as the CUDA Toolkit, and "
                     "that no other program is profiling this GPU",
                     function, name);
  }
}

Error *cupti_claim(void) {
  CUpti_SubscriberHandle handle = NULL;
  TRY(cupti_open());
  TRY(CUPTI_CALL(cuptiSubscribe, &handle, NULL, NULL));
  subscriber = handle;
  return NULL;
}

void cupti_release(void) { cupti.cuptiUnsubscribe(subscriber); }

/* The claim makes sure that no profiler has begun to use CUPTI in the meantime. */
void cupti_detach(void) {
  Error *error = cupti_claim();
  if (!error) cupti.cuptiFinalize();
  error_free(error);
}

#else

Error *cupti_open(void) {
  return error_new("gpush was built without CUPTI's headers; install the CUDA Toolkit's package "
                   "cuda-cupti, and build gpush again");
}

Error *cupti_locate(Path *path) { return (void)path, cupti_open(); }
Error *cupti_open_counters(void) { return cupti_open(); }
Error *cupti_claim(void) { return cupti_open(); }
void cupti_release(void) {}
void cupti_detach(void) {}

#endif
