#include "kernels/runtime/runner.h"

#include "kernels/backend/stream.h"
#include "kernels/runtime/checks.h"
#include "kernels/runtime/fault.h"
#include "kernels/runtime/plan.h"
#include "kernels/support/integers.h"

/* The loaded code of a plan. */
typedef struct PlanCode {
  Module *modules[PLAN_MAX_PROGRAMS];
  void *kernels[PLAN_MAX_STEPS];
  int64_t call_scratch_bytes; /* The most that any entry point has asked for. */
} PlanCode;

static Module *module_of(const Plan *plan, const PlanCode *code, const PlanStep *step) {
  return code->modules[step->program - plan->programs];
}

static Error *pack_arguments(const PlanStep *step, Arguments *arguments) {
  for (int i = 0; i < step->word_count; i++) *step->words[i].place = step->words[i].value;
  Error *error = program_arguments(step->program, arguments);
  for (int i = 0; i < step->word_count; i++) *step->words[i].place = (Word){0};
  return error;
}

static Error *call_entry(Device *device, const Module *module, const PlanStep *step,
                         EntryContext *context) {
  Arguments arguments;
  TRY(pack_arguments(step, &arguments));
  if (device->info.is_gpu) TRY(device->backend->enter(device, &context->stream));
  const char *failure = module->entry(arguments.words, context);
  if (context->lack)
    return error_of_kind(ERROR_UNSUPPORTED, "%s; --cccl or impl = \"cub@DIR\" can name one",
                         context->lack);
  if (!failure) return NULL;
  TRY(device_wait(device)); /* If the device has faulted, this gives the better message. */
  return error_new("CUB failed: %s", failure);
}

/* The arguments are packed first, so that a program with too many is refused before it is
 * compiled. If one program is postponed, the builds of the others are still started. */
static Error *load_modules(Engine *engine, const Plan *plan, PlanCode *code) {
  Arguments arguments;
  Error *latest = NULL;
  for (int i = 0; i < plan->program_count; i++) {
    Error *error = program_arguments(&plan->programs[i], &arguments);
    if (!error)
      error = cache_find(&engine->cache, engine->device, &plan->programs[i], &code->modules[i]);
    if (!error) continue;
    error_free(latest);
    latest = error;
    if (error->kind != ERROR_POSTPONED) break;
  }
  return latest;
}

/* Loads the modules and their kernels, and asks each entry point how much scratch it needs. */
static Error *load_code(Engine *engine, const Plan *plan, PlanCode *code) {
  TRY(load_modules(engine, plan, code));
  for (int i = 0; i < plan->step_count; i++) {
    const PlanStep *step = &plan->steps[i];
    if (step->kind == STEP_SET_COUNT) continue;
    Module *module = module_of(plan, code, step);
    EntryContext sizing = {.is_sizing = true};
    TRY(step->kind == STEP_LAUNCH
            ? module_kernel(module, engine->device, step->kernel, &code->kernels[i])
            : call_entry(engine->device, module, step, &sizing));
    code->call_scratch_bytes = max_of(code->call_scratch_bytes, sizing.scratch_bytes);
  }
  return NULL;
}

/* A memset is cheaper than an upload, and can be used if all the value's bytes are equal. */
static Error *set_count(Device *device, const PlanStep *step) {
  if (step->value == 0 || step->value == -1)
    return device_set_bytes(device, step->count, (int)step->value, sizeof step->value);
  return device_upload(device, step->count, &step->value, sizeof step->value);
}

static Error *queue_step(Device *device, const Plan *plan, const PlanCode *code, int index,
                         void *call_scratch) {
  const PlanStep *step = &plan->steps[index];
  if (step->kind == STEP_SET_COUNT) return set_count(device, step);
  device->activity.queued++;
  if (step->waits) device_expect_wait(device);
  if (step->kind == STEP_CALL) {
    EntryContext context = {.scratch = call_scratch, .scratch_bytes = code->call_scratch_bytes};
    return call_entry(device, module_of(plan, code, step), step, &context);
  }
  Arguments arguments;
  TRY(pack_arguments(step, &arguments));
  return device->backend->launch(device, code->kernels[index], step->launch, arguments.words);
}

/* Changes the kind of an ERROR_NO_MEMORY that comes after a step has been queued, since the job
 * must then not be run again. The driver can still run out of memory that late, for threads'
 * stacks. */
static Error *not_to_be_retried(Error *error) {
  if (error && error->kind == ERROR_NO_MEMORY) error->kind = ERROR_GENERAL;
  return error;
}

static Error *queue_steps(Device *device, const Plan *plan, const PlanCode *code,
                          void *call_scratch) {
  for (int i = 0; i < plan->step_count; i++) {
    Error *error = queue_step(device, plan, code, i, call_scratch);
    if (error) return i == 0 ? error : not_to_be_retried(error);
  }
  return NULL;
}

static Error *plan_and_queue(const Job *job) {
  Engine *engine = job->engine;
  Workspace *workspace = &engine->workspace;
  uint64_t call = ++engine->calls << FAULT_SITE_BITS | (uint64_t)job->site;
  uint64_t planned_version = workspace->version;
  Plan plan;
  PlanCode code = {0};
  TRY(plan_make(&plan, job, call));
  TRY(load_code(engine, &plan, &code));
  void *call_scratch = plan_scratch(&plan, code.call_scratch_bytes);
  WorkspaceNeeds needs = plan.needs;
  TRY(workspace_reserve(workspace, needs));

  Error *error = NULL;
  if (workspace->version != planned_version) {
    error = plan_make(&plan, job, call);
    call_scratch = plan_scratch(&plan, code.call_scratch_bytes);
  }
  if (!error) error = queue_steps(engine->device, &plan, &code, call_scratch);
  workspace_finish(workspace, needs, !error);
  /* The workspace may be larger than this job needs, and could not be reclaimed while the launch
   * was using it. Releasing it now gives a second try more memory. */
  if (error && error->kind == ERROR_NO_MEMORY) device_reclaim(engine->device);
  return error;
}

static Error *start_builds(const Job *job) {
  Plan plan;
  PlanCode code;
  TRY(plan_make(&plan, job, 0));
  Error *error = load_modules(job->engine, &plan, &code);
  if (error && error->kind != ERROR_POSTPONED) return error;
  error_free(error);
  FOR_EACH_OPERAND(i, job->algorithm) {
    void *count = job->operands[i].word.pointer;
    if (job->algorithm->operands[i].kind == OPERAND_COUNT && count)
      TRY(device_set_bytes(job->engine->device, count, 0, sizeof(int64_t)));
  }
  return NULL;
}

/* How many items of an operand the job has read or written. A LENGTH_ONE output is not counted,
 * and a search needs no more than one item of a LENGTH_OWN input for each of its own. */
static Error *count_items(const Job *job, int index, int64_t *items) {
  const Operand *operand = &job->algorithm->operands[index];
  *items = operand->length == LENGTH_ONE ? 0 : job->operands[index].items->length;
  if (operand->kind != OPERAND_SEGMENTS) *items = min_of(*items, job_max_written(job, index));
  if (!operand->count) return NULL;
  return device_download_unobserved(job->engine->device, items,
                                    job->operands[operand->count].word.pointer, sizeof *items);
}

/* Counts the least traffic that any implementation needs: one read or one write of each item. */
static Error *count_traffic(const Job *job) {
  Traffic *traffic = &job->engine->traffic;
  note_written_memory(job, traffic);
  if (job->algorithm->count_traffic) return job->algorithm->count_traffic(job);
  traffic->elements += job->length;
  FOR_EACH_OPERAND(i, job->algorithm) {
    int64_t items = 0;
    if (!job->operands[i].items) continue;
    TRY(count_items(job, i, &items));
    int64_t bytes = items * iterator_stored_size(job->operands[i].items);
    traffic->bytes += bytes;
    if (job->algorithm->operands[i].kind == OPERAND_OUTPUT) traffic->written_bytes += bytes;
  }
  return NULL;
}

Error *runner_run(Job *job) {
  TRY(check_job(job));
  if (job->length == 0 && !job->algorithm->runs_when_empty) return NULL;
  job->shares_device = streams_are_busy(job->engine->device);
  if (job->engine->only_builds) return start_builds(job);
  TRY(plan_and_queue(job));
  if (!job->engine->traffic.counting || job->is_unreported) return NULL;
  return not_to_be_retried(count_traffic(job));
}
