#include "kernels/runtime/job.h"

#include "kernels/runtime/fault.h"

Target job_target(const Job *job) {
  if (!job->engine->device->info.is_gpu) return TARGET_HOST;
  return job->use_cub ? TARGET_CUB : TARGET_DEVICE;
}

void job_begin(const Job *job, Program *program, const char *folder, const char *name) {
  uint64_t call = ++job->engine->calls << FAULT_SITE_BITS | (uint64_t)job->site;
  program_begin(program, job_target(job), folder, name);
  program->cccl = job->cccl;
  program_constant(program, "CHECK_BOUNDS", job->check_bounds);
  /* Unchecked, CUB runs as it would from C++, where a function may also see padding. */
  program_constant(program, "REPORT_FAULTS", job->check_bounds || program->target != TARGET_CUB);
  program_pointer(program, "FaultState *", "faults", job->engine->fault_state);
  program_integer(program, "call", (int64_t)call);
}

Error *job_add_descriptors(const Job *job, Program *program, int64_t tiles, int bytes) {
  TRY(engine_next_descriptors(job->engine, tiles, bytes));
  program_constant(program, "DESCRIPTOR_BYTES", bytes);
  program_pointer(program, "u8 *", "descriptors", job->engine->descriptors);
  program_integer(program, "epoch", job->engine->epoch);
  return NULL;
}

static Error *prepare(const Job *job, const Program *program, Arguments *arguments,
                      Module **module) {
  TRY(program_arguments(program, arguments));
  job->engine->device->activity.queued++;
  return cache_find(&job->engine->cache, job->engine->device, program, module);
}

Error *job_launch(const Job *job, const Program *program, const char *kernel, Launch launch) {
  Device *device = job->engine->device;
  Arguments arguments;
  Module *module = NULL;
  void *handle = NULL;
  TRY(prepare(job, program, &arguments, &module));
  TRY(module_kernel(module, device, kernel, &handle));
  return device->backend->launch(device, handle, launch, arguments.words);
}

enum { MAX_SCRATCH_BLOCKS = 4 };

typedef struct Lender {
  Services services;
  Engine *engine;
  Error *error;
  int count;
  void *blocks[MAX_SCRATCH_BLOCKS];
} Lender;

static void *lend_scratch(Services *services, long long bytes) {
  Lender *lender = (Lender *)services;
  if (lender->error || lender->count == MAX_SCRATCH_BLOCKS) return NULL;
  void **block = &lender->blocks[lender->count++];
  lender->error = engine_take_scratch(lender->engine, bytes, block);
  return *block;
}

Error *job_call(const Job *job, const Program *program) {
  Device *device = job->engine->device;
  Arguments arguments;
  Module *module = NULL;
  Lender lender = {.services.scratch = lend_scratch, .engine = job->engine};
  TRY(prepare(job, program, &arguments, &module));
  if (device->info.is_gpu) TRY(device->backend->enter(device, &lender.services.stream));
  const char *failure = module->entry(arguments.words, &lender.services);
  for (int i = 0; i < lender.count; i++) engine_return_scratch(job->engine, lender.blocks[i]);
  if (lender.error) return lender.error;
  if (!failure) return NULL;
  TRY(device_wait(device)); /* If the device has faulted, this says so, and what to do. */
  return error_new("CUB failed: %s", failure);
}

void job_count_traffic(const Job *job, int64_t elements, int64_t bytes) {
  Traffic *traffic = &job->engine->traffic;
  if (!traffic->counting) return;
  traffic->elements += elements;
  traffic->bytes += bytes;
}

Error *job_peek_counter(const Job *job, const int64_t *counter, int64_t *value) {
  uint64_t waits = job->engine->device->activity.waits;
  Error *error = engine_read_counter(job->engine, counter, value);
  job->engine->device->activity.waits = waits;
  return error;
}
