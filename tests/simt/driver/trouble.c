#include "tests/simt/driver/trouble.h"

#include "kernels/timing/timer_kernels.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) Trouble simt_trouble;

/* FUNCTION:N:RESULT, with N+ for every call from the Nth on. */
__attribute__((constructor)) static void read_plan(void) {
  const char *plan = getenv("GPUSH_SIMT_FAIL");
  if (!plan) return;
  size_t length = strcspn(plan, ":");
  char *rest = NULL;
  snprintf(simt_trouble.function, sizeof simt_trouble.function, "%.*s", (int)length, plan);
  simt_trouble.failing_call = strtol(plan + length + (plan[length] == ':'), &rest, 10);
  simt_trouble.repeats = *rest == '+';
  simt_trouble.result = (CUresult)strtol(rest + strspn(rest, "+:"), NULL, 10);
}

/* The names here have their versions, as in cuMemGetInfo_v2. */
static bool is_chosen(const char *function) {
  size_t length = strcspn(function, "_");
  return strncmp(simt_trouble.function, function, length) == 0 && !simt_trouble.function[length];
}

CUresult trouble_in(const char *function) {
  Trouble *trouble = &simt_trouble;
  if (trouble->has_struck && trouble->result == CUDA_ERROR_ILLEGAL_ADDRESS) return trouble->result;
  if (!is_chosen(function)) return CUDA_SUCCESS;
  bool strikes =
      ++trouble->calls == trouble->failing_call || (trouble->repeats && trouble->has_struck);
  trouble->has_struck |= strikes;
  return strikes ? trouble->result : CUDA_SUCCESS;
}

/* The arguments point at the gate's two words, one after the other. */
void trouble_watch_gate(const void *arguments) {
  char *const *words = arguments;
  while ((uintptr_t)words[1] - (uintptr_t)words[0] != offsetof(Gate, gave_up)) words++;
  simt_trouble.gate = &((Gate *)words[0])->open;
}

void trouble_pass_gate(const char *function) {
  if (simt_trouble.gate && !*simt_trouble.gate) {
    fprintf(stderr, "SIMT shim: %s would wait behind a closed gate\n", function);
    abort();
  }
  simt_trouble.gate = NULL;
}
