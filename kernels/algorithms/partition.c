#include "kernels/algorithms/checks.h"
#include "kernels/algorithms/compaction.h"

Error *algorithm_partition(const Job *job, Compaction compaction, const Closure *keep) {
  TRY(check_predicate(keep));
  TRY(check_room(compaction.out, compaction.in->length));
  Program program;
  job_begin(job, &program, "partition");
  program_closure(&program, "keep", keep);
  return compaction_run(job, &program, compaction, (Criteria){.closure = keep, .keeps_rest = true});
}
