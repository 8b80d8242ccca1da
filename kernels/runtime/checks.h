/* The checks that are made before a job runs. */
#pragma once

#include "kernels/runtime/job.h"

/* The most items in one call. */
#define MAX_CALL_LENGTH ((int64_t)1 << 46)

/* The most bins of a histogram. */
enum { MAX_BINS = 1 << 30 };

/* Makes the checks that follow from the algorithm's row, and the algorithm's own. Fills in the
 * job's length, capacity and aliasing, and how its outputs overlap its inputs. */
Error *check_job(Job *job);

/* Fills in the job's length and capacity, from the operands that it has so far. */
void set_job_lengths(Job *job);

/* All the memory that a checked job may read or write. */
void job_footprint(const Job *job, Footprint *footprint);

/* Records in `traffic` which memory a checked job fills, and which it changes in place. */
void note_written_memory(const Job *job, Traffic *traffic);

/* Items are converted field by field, so both types must have the same number of fields. */
Error *check_storable(Type item, const Iterator *out);

/* Refuses more than 2^46 items. That is more than any memory holds, yet too few for a count of
 * bytes to overflow. */
Error *check_length(int64_t length);

/* For an algorithm whose look-back keeps a count of items in one status word. */
Error *check_look_back_length(int64_t length);

/* Fails unless an output of `capacity` items can take a result of `length` items. */
Error *check_capacity(int64_t capacity, int64_t length);

/* For items that must each be one number, or one boolean if allowed. `what` is a plural. */
Error *check_scalars(const Iterator *iterator, const char *what, bool allow_booleans);
