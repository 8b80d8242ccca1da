#include "kernels/algorithms/select/compaction.h"
#include "kernels/runtime/checks.h"

Error *algorithm_unique(const Job *job, Compaction compaction, const Closure *equal) {
  if (equal) TRY(check_predicate(equal));
  Program program;
  job_begin(job, &program, "algorithms/select", "unique");
  program_optional_function(&program, equal);
  return compaction_run(job, &program, compaction,
                        (Criteria){.closure = equal, .cub_lacks_in_place = true});
}
