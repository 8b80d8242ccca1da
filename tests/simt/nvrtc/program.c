/* The shim's versions of the NVRTC functions that gpush calls. */
#include "tests/simt/nvrtc/steps.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

struct _nvrtcProgram {
  Text source, log, image;
  nvrtcProgram real; /* For a user's kernel, which the toolkit's NVRTC compiles to a CUBIN. */
};

#define FORWARD_IF_USERS(name, ...)                                                                \
  if (program->real) return TOOLKIT(name)(program->real, __VA_ARGS__)

const char *nvrtcGetErrorString(nvrtcResult result) { return "in the SIMT shim"; }

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
  *program = calloc(1, sizeof **program);
  if (!*program) return NVRTC_ERROR_OUT_OF_MEMORY;
  if (header_count > 0) /* Only a user's kernel gets headers. */
    return TOOLKIT(nvrtcCreateProgram)(&(*program)->real, source, name, header_count, headers,
                                       header_names);
  mutate(source, &(*program)->source);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if ((*program)->real) TOOLKIT(nvrtcDestroyProgram)(&(*program)->real);
  text_free(&(*program)->source);
  text_free(&(*program)->log);
  text_free(&(*program)->image);
  free(*program);
  *program = NULL;
  return NVRTC_SUCCESS;
}

static Error *compile(nvrtcProgram program, const char *const *options, int count) {
  TRY(text_status(&program->source));
  Request request = {text_string(&program->source), options, count};
  if (getenv("GPUSH_SIMT_NVRTC")) TRY(compile_with_toolkit(request));
  return compile_for_host(request, &program->image);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  FORWARD_IF_USERS(nvrtcCompileProgram, count, options);
  Error *error = compile(program, options, count);
  if (!error) return NVRTC_SUCCESS;
  text_add(&program->log, error->message);
  error_free(error);
  return NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) {
  FORWARD_IF_USERS(nvrtcGetProgramLogSize, size);
  *size = program->log.length + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  FORWARD_IF_USERS(nvrtcGetProgramLog, log);
  memcpy(log, text_string(&program->log), program->log.length + 1);
  return NVRTC_SUCCESS;
}

/* The shim makes no PTX of gpush's own kernels. */
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size) {
  FORWARD_IF_USERS(nvrtcGetPTXSize, size);
  *size = 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx) {
  FORWARD_IF_USERS(nvrtcGetPTX, ptx);
  *ptx = '\0';
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
  FORWARD_IF_USERS(nvrtcGetCUBINSize, size);
  *size = program->image.length;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) {
  FORWARD_IF_USERS(nvrtcGetCUBIN, image);
  memcpy(image, text_string(&program->image), program->image.length);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *const expression) {
  FORWARD_IF_USERS(nvrtcAddNameExpression, expression);
  return NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *const expression,
                                const char **mangled) {
  FORWARD_IF_USERS(nvrtcGetLoweredName, expression, mangled);
  return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}
