/* A job is one call of an algorithm: its operands' values, and where and how it is to run. */
#pragma once

#include "kernels/runtime/algorithm.h"
#include "kernels/runtime/engine.h"
#include "kernels/support/integers.h"

/* The value of an operand. All fields are zero for an optional operand that was left out. */
typedef struct OperandValue {
  const Iterator *items;
  bool was_list; /* For an input: it was a Lua list, so its type is only inferred. */
  Type written;  /* For an output: the type of the items before they are converted and stored. */
  const Closure *function;
  Word word; /* A number, a limit, a flag, a choice, a count's address, a batched copy's list of
                buffers, or a length of segments or a number of bins if that was given. */
  int64_t *host_count; /* For a count: a call that has waited for it may store it here, in the
                          host's memory, and leave the one on the device unset. */
} OperandValue;

typedef enum Operator { OPERATOR_SUM, OPERATOR_MIN, OPERATOR_MAX, OPERATOR_FUNCTION } Operator;

struct Job {
  Engine *engine;
  Target target;
  const char *cccl; /* The folder of impl = "cub@DIR", or NULL. */
  bool check_bounds;
  int site;           /* Identifies the caller in a fault report. */
  bool is_unreported; /* It is gpush's own bookkeeping, so its traffic is not counted. */

  const Algorithm *algorithm;
  OperandValue operands[MAX_OPERANDS];
  Operator operator_kind; /* This and `total` are for an algorithm with an OPERAND_OPERATOR. */
  Type total;
  Type common; /* For an algorithm with ITEMS_COMMON. */

  /* The runner fills in the rest. */
  int64_t length;
  int64_t capacity; /* The limit, the length of the shortest LENGTH_COUNTED output, or UNBOUNDED. */
  int64_t segment_count;
  int64_t bins; /* For an algorithm with LENGTH_EDGES. */
  Aliasing aliasing;
  bool shares_device;  /* A side stream is busy. */
  bool is_in_place;    /* Some output is stored over an input, item for item. */
  bool overlaps_input; /* For ALIAS_SOURCES_OR_ANY: the first output overlaps in another way. */
};

/* The target of gpush's own implementations on this engine's device. */
static inline Target own_target(const Engine *engine) {
  return engine->device->info.is_gpu ? TARGET_DEVICE : TARGET_HOST;
}

/* A job with no operands yet, for gpush's own implementation of `algorithm`, with bounds checks.
 * Its faults name the caller of `parent`. */
static inline Job job_within(const Job *parent, const Algorithm *algorithm) {
  return (Job){.engine = parent->engine,
               .target = own_target(parent->engine),
               .check_bounds = true,
               .site = parent->site,
               .algorithm = algorithm};
}

/* The length of the shortest of the outputs whose items a count operand counts. */
static inline int64_t job_capacity_for(const Job *job, int count) {
  int64_t capacity = UNBOUNDED;
  FOR_EACH_OPERAND(i, job->algorithm) {
    const Operand *operand = &job->algorithm->operands[i];
    const Iterator *out = job->operands[i].items;
    if (out && operand->length == LENGTH_COUNTED && operand->count == count)
      capacity = min_of(capacity, out->length);
  }
  return capacity;
}

/* The most items that the job writes to an output. A LENGTH_COUNTED output may get fewer. */
static inline int64_t job_max_written(const Job *job, int output) {
  LengthRule rule = job->algorithm->operands[output].length;
  if (rule == LENGTH_ONE) return 1;
  if (rule == LENGTH_PER_SEGMENT) {
    if (job->capacity == UNBOUNDED) return job->segment_count;
    /* If the input has fewer items than that, some segment is too short, which is a fault. */
    bool fits = job->capacity == 0 || job->segment_count <= job->length / job->capacity;
    return fits ? job->segment_count * job->capacity : job->length;
  }
  if (rule == LENGTH_BINS) return job->bins;
  if (rule == LENGTH_COUNTED)
    return min_of(job_capacity_for(job, job->algorithm->operands[output].count), job->length);
  return rule == LENGTH_LIMITED ? min_of(job->capacity, job->length) : job->length;
}
