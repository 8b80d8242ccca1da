/* Checks that several algorithms make before they run. */
#pragma once

#include "kernels/expr/iterator.h"

/* Items convert field by field, so the counts of fields must agree. */
Error *check_storable(Type item, const Iterator *out);

Error *check_room(const Iterator *out, int64_t length);
Error *check_predicate(const Closure *predicate);
