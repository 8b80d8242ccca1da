#include "kernels/algorithms/copy/lookup.h"

#include "kernels/algorithms/copy/lookup_layout.h"
#include "kernels/runtime/tiling.h"
#include "kernels/support/integers.h"

static bool runs_on_any_item(const Function *function) {
  return !function->has_loop && function->input_count == 0;
}

/* The buffer under a chain of slices and of transforms that can fill a table. Otherwise NULL. */
static const Iterator *buffer_under(const Iterator *in) {
  while (in->kind == ITERATOR_SLICE ||
         (in->kind == ITERATOR_TRANSFORM && runs_on_any_item(in->closure->function)))
    in = in->parts[0];
  return in->kind == ITERATOR_BUFFER ? in : NULL;
}

/* Looking up is about 7% slower than a copy that is bound by memory. So a chain gets a table
 * only if computing it is sure to be slower still. */
static bool is_costly(const Iterator *in) {
  enum { MIN_COST = 180 };
  for (const Iterator *node = in; node->part_count > 0; node = node->parts[0])
    if (node->closure && node->closure->function->has_slow_math) return true;
  return iterator_cost(in) >= MIN_COST;
}

/* Each SM must look up at least as many items as it loads entries. */
bool lookup_suits(const Job *job, const Iterator *in, const Iterator *out) {
  const DeviceInfo *info = &job->engine->device->info;
  const Iterator *buffer = buffer_under(in);
  return buffer && type_size(buffer->type) == 2 && is_costly(in) && type_size(out->type) <= 2 &&
         LOOKUP_TABLE_BYTES(type_size(out->type)) <= info->shared_per_block &&
         job->length >= (int64_t)info->sm_count * LOOKUP_ENTRIES;
}

void lookup_plan(Plan *plan, const Job *job, const Iterator *in, const Iterator *out) {
  enum { VECTOR_ITEMS = 8, RESULT_BYTES_PER_THREAD = 32 };
  Tiling tiling = {RESIDENT_THREADS, VECTOR_ITEMS,
                   RESULT_BYTES_PER_THREAD / VECTOR_ITEMS / type_size(out->type)};
  int bytes = LOOKUP_TABLE_BYTES(type_size(out->type));
  Program *program = plan_program(plan, job, "lookup");
  DECLARE_TILING(program, "", tiling);
  program_constant(program, "CAN_FAULT", iterator_can_fault(in));
  program_pointer(program, "u8 *", "table", plan_scratch(plan, bytes));
  program_integer(program, "head", -iterator_skew(out) & (tiling.vector_items - 1));
  plan_launch(plan, program, "fill_table",
              (Launch){LOOKUP_ENTRIES / LOOKUP_FILL_THREADS, LOOKUP_FILL_THREADS, 0, LAUNCH_PLAIN});
  plan_launch(plan, program, "look_up",
              (Launch){job->engine->device->info.sm_count, tiling.threads, bytes, LAUNCH_PLAIN});
}
