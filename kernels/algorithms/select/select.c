#include "kernels/algorithms/select/compaction.h"
#include "kernels/runtime/checks.h"

Error *algorithm_select(const Job *job, Compaction compaction, const Closure *keep) {
  TRY(check_predicate(keep));
  Program program;
  job_begin(job, &program, "algorithms/select", "select");
  program_closure(&program, "keep", keep);
  return compaction_run(job, &program, compaction, (Criteria){.closure = keep});
}
