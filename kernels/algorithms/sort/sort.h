/* For a sort whose keys go to a temporary buffer first. */
#pragma once

#include "kernels/algorithms/algorithms.h"

/* Whether the sorted keys can then be copied to `out`. Nothing has been changed if they cannot. */
Error *sort_check_output(Sorting sorting, const Iterator *out);
