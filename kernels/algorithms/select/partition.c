#include "kernels/algorithms/select/compaction.h"
#include "kernels/runtime/checks.h"

Error *algorithm_partition(const Job *job, Compaction compaction, const Closure *keep) {
  TRY(check_predicate(keep));
  TRY(check_room(compaction.out, compaction.in->length));
  Program program;
  job_begin(job, &program, "algorithms/select", "partition");
  program_closure(&program, "keep", keep);
  return compaction_run(job, &program, compaction, (Criteria){.closure = keep, .keeps_rest = true});
}
