/* One compile by NVRTC's library, with inputs and outputs that can be sent to another process. */
#pragma once

#include "kernels/support/text.h"

#include <nvrtc.h>

/* The first three are strings, and the others lists of strings (text.h). */
typedef enum NvrtcInput {
  INPUT_LIBRARY, /* The library's path. */
  INPUT_FOLDER,  /* The current folder. Only another process needs it. */
  INPUT_SOURCE,
  INPUT_HEADER_NAMES,
  INPUT_HEADER_TEXTS,
  INPUT_OPTIONS,
  INPUT_EXPRESSIONS, /* The names of kernels. */
  INPUT_COUNT,
} NvrtcInput;

typedef enum NvrtcOutput {
  OUTPUT_RESULT,  /* The bytes of an nvrtcResult. */
  OUTPUT_MESSAGE, /* The result's name. */
  OUTPUT_LOG,
  OUTPUT_PTX,
  OUTPUT_CUBIN,
  OUTPUT_SYMBOLS, /* A list of strings: the expressions' mangled names. */
  OUTPUT_COUNT,
} NvrtcOutput;

/* A source that does not compile is no error here: see OUTPUT_RESULT. */
Error *nvrtc_call(const Text inputs[INPUT_COUNT], Text outputs[OUTPUT_COUNT]);

static inline nvrtcResult nvrtc_result(const Text outputs[OUTPUT_COUNT]) {
  nvrtcResult result = NVRTC_SUCCESS;
  memcpy(&result, outputs[OUTPUT_RESULT].data, sizeof result);
  return result;
}
