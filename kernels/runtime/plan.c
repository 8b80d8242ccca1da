#include "kernels/runtime/plan.h"

#include "kernels/support/integers.h"

#include <assert.h>
#include <inttypes.h>

void plan_include(Plan *plan, const Job *job) {
  Planner *const *implementations = job->algorithm->implementations;
  if (implementations[job->target]) {
    implementations[job->target](plan, job);
    return;
  }
  Job by_cub = *job;
  by_cub.target = TARGET_CUB;
  implementations[TARGET_CUB](plan, &by_cub);
}

/* The plan's arrays are large, so they are not cleared. */
Error *plan_make(Plan *plan, const Job *job, uint64_t call) {
  plan->workspace = &job->engine->workspace;
  plan->job = job;
  plan->call = call;
  plan->needs = (WorkspaceNeeds){0};
  plan->error = NULL;
  plan->program_count = plan->step_count = plan->node_count = 0;
  plan_include(plan, job);
  return plan->error;
}

void plan_fail(Plan *plan, Error *error) {
  if (plan->error)
    error_free(error);
  else
    plan->error = error;
}

/* The low bits of a sum do not depend on its higher ones. So integers that are stored in a narrower
 * integer buffer are added in that buffer's type. */
static Type total_for_output(const Job *job) {
  Type total = job->total;
  if (job->operator_kind != OPERATOR_SUM || total.tuple || !scalar_is_integer(total.fields[0]))
    return total;
  FOR_EACH_OPERAND(i, job->algorithm) {
    const Operand *operand = &job->algorithm->operands[i];
    const Iterator *out = job->operands[i].items;
    if (operand->kind == OPERAND_OUTPUT && operand->items == ITEMS_TOTAL &&
        out->kind == ITERATOR_BUFFER && !out->type.tuple &&
        scalar_is_integer(out->type.fields[0]) && type_size(out->type) < type_size(total))
      return out->type;
  }
  return total;
}

/* Whether the job counts booleans from zero, and too few of them to overflow an i32. */
static bool is_short_count(const Job *job) {
  if (!type_equal(job->operands[0].items->type, type_of(SCALAR_BOOL))) return false;
  FOR_EACH_OPERAND(i, job->algorithm) {
    if (job->algorithm->operands[i].kind == OPERAND_VALUE && job->operands[i].items) return false;
  }
  return job->operator_kind == OPERATOR_SUM && job->length <= INT32_MAX;
}

/* The host sums floats in f64: its one long chain of f32 additions would be far less accurate than
 * a GPU's tree of them. gpush's kernels widen a built-in operator's narrow total to a whole
 * register, so that it is not cut back after every step. */
Type plan_total(const Job *job) {
  Type total = total_for_output(job);
  if (job->target == TARGET_CUB && type_size(total) > 4 && is_short_count(job))
    return type_of(SCALAR_I32);
  bool widens = job->target == TARGET_DEVICE && job->operator_kind != OPERATOR_FUNCTION &&
                !total.tuple && type_size(total) < 4;
  if (widens && scalar_is_integer(total.fields[0])) return type_of(SCALAR_I32);
  if (widens && scalar_is_float(total.fields[0])) return type_of(SCALAR_F32);
  if (job->target != TARGET_HOST || job->operator_kind != OPERATOR_SUM) return total;
  for (int i = 0; i < total.count; i++)
    if (scalar_is_float(total.fields[i])) total.fields[i] = SCALAR_F64;
  return total;
}

bool plan_subtotal_fits_i32(const Job *job, int items) {
  Interval bounds = iterator_bounds(job->operands[0].items);
  int terms = job->operator_kind == OPERATOR_SUM ? items : 1;
  return job->operator_kind != OPERATOR_FUNCTION && type_equal(job->total, type_of(SCALAR_I64)) &&
         bounds.low >= INT32_MIN / terms && bounds.high <= INT32_MAX / terms;
}

static void declare_operand(Program *program, const Job *job, int index) {
  const Operand *operand = &job->algorithm->operands[index];
  const OperandValue *value = &job->operands[index];
  bool is_on = operand->kind == OPERAND_FLAG && value->word.integer;
  if (operand->presence)
    program_constant(program, operand->presence, value->items || value->function || is_on);
  if (value->items) program_iterator(program, operand->name, value->items);
  if (value->function) program_closure(program, operand->name, value->function);
  if (operand->kind == OPERAND_NUMBER) program_number(program, operand->name, value->word.number);
  if (operand->kind == OPERAND_LIMIT)
    program_integer(program, operand->name,
                    job->segment_count ? job->capacity : min_of(job->length, job->capacity));
  if (value->items && operand->kind == OPERAND_INPUT && operand->items == ITEMS_COMMON) {
    program_type(program, "key", job->common);
    program_integer(program, "second_length", value->items->length);
  }
  if (value->items && operand->kind == OPERAND_SEGMENTS) {
    program_integer(program, "segment_count", job->segment_count);
    program_integer(program, "segment_length", value->word.integer);
    if (job->target == TARGET_CUB)
      program_constant(program, "HAS_SEGMENT_LENGTH", value->word.integer > 0);
  }
  if (operand->kind == OPERAND_COUNT)
    program_pointer(program, "i64 *", operand->name, value->word.pointer);
  if (operand->kind != OPERAND_OPERATOR) return;
  program_type(program, "total", plan_total(job));
  program_constant(program, "IS_SUM", job->operator_kind == OPERATOR_SUM);
  program_constant(program, "IS_MIN", job->operator_kind == OPERATOR_MIN);
}

/* A notice names the user's call and its first argument, even for a job that the plan includes. */
static void name_program(Program *program, const Job *call) {
  program->title = call->algorithm->name;
  program->subject = call->operands[0].items;
  FOR_EACH_OPERAND(i, call->algorithm) {
    if (call->algorithm->operands[i].position == 1) program->subject = call->operands[i].items;
  }
}

static void declare_operands(Program *program, const Job *job) {
  FOR_EACH_OPERAND(i, job->algorithm) declare_operand(program, job, i);
  program_integer(program, "length", job->length);
  if (job->algorithm->results[0].kind == RESULT_COUNTED)
    program_integer(program, "capacity", job->capacity);
}

Program *plan_program(Plan *plan, const Job *job, const char *source) {
  assert(plan->program_count < PLAN_MAX_PROGRAMS);
  Program *program = &plan->programs[plan->program_count++];
  program_begin(program, job->target, job->algorithm->folder, source);
  name_program(program, plan->job);
  program->cccl = job->cccl;
  program_constant(program, "CHECK_BOUNDS", job->check_bounds);
  /* Without bounds checks CUB runs as it does from C++, where it may call a function on padding. A
   * fault there is not the user's. */
  program_constant(program, "REPORT_FAULTS", job->check_bounds || job->target != TARGET_CUB);
  if (job->target == TARGET_CUB)
    program_constant(program, "LENGTH_FITS_INT", job->length <= INT32_MAX);
  program_pointer(program, "FaultLatch *", "faults", job->engine->fault_latch);
  program_integer(program, "call", (int64_t)plan->call);
  declare_operands(program, job);
  return program;
}

static PlanStep *add_step(Plan *plan, PlanStep step) {
  assert(plan->step_count < PLAN_MAX_STEPS);
  plan->steps[plan->step_count] = step;
  return &plan->steps[plan->step_count++];
}

void plan_check_tiles(Plan *plan, int64_t tiles) {
  if (tiles <= INT32_MAX) return;
  plan_fail(plan, error_new("there are too many items for one launch: they make %" PRId64
                            " tiles, and the limit is 2^31 - 1",
                            tiles));
}

PlanStep *plan_launch(Plan *plan, Program *program, const char *kernel, Launch launch) {
  plan_check_tiles(plan, launch.blocks);
  return add_step(plan, (PlanStep){STEP_LAUNCH, program, .kernel = kernel, .launch = launch});
}

PlanStep *plan_call(Plan *plan, Program *program) {
  return add_step(plan, (PlanStep){STEP_CALL, .program = program});
}

void plan_set_count(Plan *plan, const Job *job, int operand, int64_t value) {
  add_step(plan, (PlanStep){STEP_SET_COUNT, .count = job->operands[operand].word.pointer,
                            .value = value});
}

void plan_entry_call(Plan *plan, const Job *job) {
  plan_call(plan, plan_program(plan, job, job->algorithm->name));
}

void *plan_scratch(Plan *plan, int64_t bytes) {
  enum { ALIGNMENT = 256 };
  int64_t offset = round_up(plan->needs.scratch_bytes, ALIGNMENT);
  if (bytes > 0) plan->needs.scratch_bytes = offset + bytes;
  return (Word){.bits = (uintptr_t)plan->workspace->scratch.address + (uint64_t)offset}.pointer;
}

const Iterator *plan_iterator(Plan *plan, Iterator node) {
  assert(plan->node_count < PLAN_MAX_NODES);
  plan->nodes[plan->node_count] = node;
  return &plan->nodes[plan->node_count++];
}

Job plan_retype_input(Plan *plan, const Job *job, Type type) {
  Job retyped = *job;
  Iterator in = *job->operands[0].items;
  if (in.kind != ITERATOR_TRANSFORM || !type_equal(in.type, in.closure->function->result))
    return retyped;
  in.type = type;
  retyped.operands[0].items = plan_iterator(plan, in);
  return retyped;
}

Job plan_narrow_input(Plan *plan, const Job *job) {
  return plan_retype_input(plan, job, iterator_narrowest_type(job->operands[0].items));
}

Job plan_narrow_terms(Plan *plan, const Job *job) {
  Type item = iterator_narrowest_type(job->operands[0].items), total = plan_total(job);
  return plan_retype_input(plan, job, type_size(total) < type_size(item) ? total : item);
}

const Iterator *plan_scratch_buffer(Plan *plan, Type type, int64_t length) {
  void *address = plan_scratch(plan, length * type_size(type));
  return plan_iterator(plan, iterator_buffer(type, address, length));
}

uint64_t *plan_self_clearing_counter(const Plan *plan) {
  return &plan->workspace->counters->self_clearing;
}

AlternatingCounters plan_alternating_counters(Plan *plan) {
  uint64_t *counters = plan->workspace->counters->alternating;
  int turn = (plan->workspace->turn + plan->needs.turns++) % 2;
  return (AlternatingCounters){counters + turn, counters + (1 - turn)};
}

int plan_cooperating_sms(const Plan *plan) {
  int sm_count = plan->job->engine->device->info.sm_count;
  return plan->job->shares_device ? (sm_count + 1) / 2 : sm_count;
}

void program_grid_barrier(Plan *plan, Program *program) {
  AlternatingCounters arrivals = plan_alternating_counters(plan);
  program_pointer(program, "u64 *", "arrivals", arrivals.current);
  program_pointer(program, "u64 *", "next_arrivals", arrivals.next);
}

static void add_step_word(PlanStep *step, const char *declared, const char *name, Word value) {
  assert(step->word_count < STEP_MAX_WORDS);
  step->words[step->word_count++] = (StepWord){program_word(step->program, declared, name), value};
}

void step_integer(PlanStep *step, const char *name, int64_t value) {
  add_step_word(step, "i64 ", name, (Word){.integer = value});
}

void step_pointer(PlanStep *step, const char *declared, const char *name, void *pointer) {
  add_step_word(step, declared, name, (Word){.pointer = pointer});
}

void step_look_back(Plan *plan, PlanStep *step, int64_t tiles, int total_bytes) {
  plan_check_tiles(plan, tiles);
  plan->needs.descriptor_bytes =
      max_of(plan->needs.descriptor_bytes, tiles * DESCRIPTOR_BYTES((int64_t)total_bytes));
  step_pointer(step, "u8 *", "descriptors", plan->workspace->descriptors.address);
  step_integer(step, "epoch", plan->workspace->epoch + ++plan->needs.epochs);
}
