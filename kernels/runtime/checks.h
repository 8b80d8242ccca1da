/* Checks that several algorithms make before they run. */
#pragma once

#include "kernels/runtime/job.h"

/* Items convert field by field, so the counts of fields must agree. */
Error *check_storable(Type item, const Iterator *out);

/* More than any memory holds, and few enough that no count of their bytes overflows. */
Error *check_length(int64_t length);

Error *check_room(const Iterator *out, int64_t length);
Error *check_predicate(const Closure *predicate);

/* For items that stand for one number or truth each. `what` is a plural. */
Error *check_scalars(const Iterator *iterator, const char *what, bool booleans_too);

/* Checks and counts work that reads `length` items and writes as many, each where it was read or
 * somewhere else entirely. `function` may be NULL. */
Error *check_item_for_item(const Job *job, const Iterator *in, const Iterator *out, int64_t length,
                           const Closure *function);
