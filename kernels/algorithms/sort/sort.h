/* Sorting for other algorithms. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

/* Plans the sort for its job's target. */
void plan_sort(Plan *plan, const Sort *sort);

/* Whether CUB's radix sort takes these keys and values. */
bool cub_radix_sort_fits(const Sort *sort);
