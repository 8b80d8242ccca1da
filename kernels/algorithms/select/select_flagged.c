#include "kernels/algorithms/select/compaction.h"
#include "kernels/runtime/checks.h"

#include <inttypes.h>

Error *algorithm_select_flagged(const Job *job, Compaction compaction, const Iterator *flags) {
  TRY(check_scalars(flags, "the flags", true));
  if (flags->length != UNBOUNDED && flags->length != compaction.in->length)
    return error_new("there must be one flag for each item, got %" PRId64 " items and %" PRId64
                     " flags",
                     compaction.in->length, flags->length);
  Program program;
  job_begin(job, &program, "algorithms/select", "select_flagged");
  program_iterator(&program, "flags", flags);
  return compaction_run(job, &program, compaction, (Criteria){.flags = flags});
}
