#include "kernels/jit/request.h"

#include "kernels/jit/build_folder.h"
#include "kernels/support/clock.h"

const Compiler *compiler_for(Target target) {
#ifdef GPUSH_CUDA_ROOT
  if (target == TARGET_DEVICE) return &nvrtc_compiler;
#endif
  return target == TARGET_CUB ? &nvcc_compiler : &host_compiler;
}

static const Compiler *compiler_of(const Build *build) {
  return build->user && build->user->builder ? build->user->builder : compiler_for(build->target);
}

Error *build_key(const Build *build, Digest *key) {
  Text identity = {0};
  Error *error = compiler_of(build)->identify(build, &identity);
  if (build->user) text_join(&identity, build->user->identity);
  *key = digest_extend(digest_of(text_string(&identity), identity.length), build->source,
                       strlen(build->source));
  if (!error) error = text_status(&identity);
  text_free(&identity);
  return error;
}

static Error *locate_entry(BuildRequest *request) {
  TRY(store_open(&request->store));
  return store_path(&request->store, request->key, &request->file);
}

void request_look_up(BuildRequest *request) {
  if (!request->error) request->error = build_key(&request->build, &request->key);
  if (request->error) return;
  request->disk_error = locate_entry(request);
  request->uses_disk = !request->disk_error;
  request_read(request);
}

void request_read(BuildRequest *request) {
  if (request->uses_disk && !request->ignore_disk &&
      store_read(&request->file, request->key, &request->image))
    request->origin = IMAGE_FROM_DISK;
}

void request_compile(BuildRequest *request) {
  if (!request_must_compile(request)) return;
  if (request->removes_abandoned) build_folder_remove_abandoned();
  double start = clock_seconds();
  request->error = compiler_of(&request->build)->compile(&request->build, &request->image);
  if (request->error) return;
  request->compile_seconds = clock_seconds() - start;
  request->origin = IMAGE_COMPILED;
  if (!request->uses_disk) return;
  request->disk_error = store_write(&request->store, request->key, &request->image);
  request->uses_disk = !request->disk_error;
}

void request_run(BuildRequest *request) {
  request_look_up(request);
  request_compile(request);
}

void request_free(BuildRequest *request) {
  text_free(&request->source);
  text_free(&request->cccl);
  text_free(&request->image);
  error_free(request->error);
  error_free(request->disk_error);
  request->error = request->disk_error = NULL;
}
