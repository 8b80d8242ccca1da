#include "kernels/runtime/fold.h"

/* One long chain of f32 additions would be far less accurate than a GPU's tree of them. */
static Type host_total(Fold fold) {
  for (int i = 0; fold.operator_kind == OPERATOR_SUM && i < fold.total.count; i++)
    if (fold.total.fields[i] == SCALAR_F32) fold.total.fields[i] = SCALAR_F64;
  return fold.total;
}

void fold_begin(const Job *job, Program *program, const char *folder, const char *name, Fold fold,
                bool starts_at_zero) {
  job_begin(job, program, folder, name);
  program_iterator(program, "in", fold.in);
  program_iterator(program, "out", fold.out);
  program_integer(program, "length", fold.in->length);
  program_type(program, "total", program->target == TARGET_HOST ? host_total(fold) : fold.total);
  program_optional_function(program, fold.function);
  program_constant(program, "IS_SUM", fold.operator_kind == OPERATOR_SUM);
  program_constant(program, "IS_MIN", fold.operator_kind == OPERATOR_MIN);
  program_constant(program, "STARTS_AT_ZERO", starts_at_zero);
  program_constant(program, "HAS_INIT", fold.init != NULL);
  if (fold.init) program_iterator(program, "init", fold.init);
}
