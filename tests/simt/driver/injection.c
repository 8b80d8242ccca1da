#include "tests/simt/driver/injection.h"

#include "kernels/timing/timer_kernels.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) Injection simt_injection;

/* Parses GPUSH_SIMT_FAIL, which is FUNCTION:N:RESULT, with N+ for every call from the Nth on. */
__attribute__((constructor)) static void read_plan(void) {
  const char *plan = getenv("GPUSH_SIMT_FAIL");
  if (!plan) return;
  size_t length = strcspn(plan, ":");
  char *rest = NULL;
  snprintf(simt_injection.function, sizeof simt_injection.function, "%.*s", (int)length, plan);
  simt_injection.failing_call = strtol(plan + length + (plan[length] == ':'), &rest, 10);
  simt_injection.repeats = *rest == '+';
  simt_injection.result = (CUresult)strtol(rest + strspn(rest, "+:"), NULL, 10);
}

/* `function` may have a version suffix, as in cuMemGetInfo_v2, which is ignored. */
static bool is_chosen(const char *function) {
  size_t length = strcspn(function, "_");
  return strncmp(simt_injection.function, function, length) == 0 &&
         !simt_injection.function[length];
}

CUresult injected_error(const char *function) {
  Injection *injection = &simt_injection;
  if (injection->has_failed && injection->result == CUDA_ERROR_ILLEGAL_ADDRESS)
    return injection->result;
  if (!is_chosen(function)) return CUDA_SUCCESS;
  bool fails = ++injection->calls == injection->failing_call ||
               (injection->repeats && injection->has_failed);
  injection->has_failed |= fails;
  return fails ? injection->result : CUDA_SUCCESS;
}

/* Finds the gate among the kernel's arguments: two neighbouring pointers, to its two words. */
void gate_watch(const void *arguments) {
  char *const *words = arguments;
  while ((uintptr_t)words[1] - (uintptr_t)words[0] != offsetof(Gate, gave_up)) words++;
  simt_injection.gate = &((Gate *)words[0])->open;
}

void gate_must_be_open(const char *function) {
  if (simt_injection.gate && !*simt_injection.gate) {
    fprintf(stderr, "SIMT shim: %s would wait behind a closed gate\n", function);
    abort();
  }
  simt_injection.gate = NULL;
}
