/* Sorting for other algorithms. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

/* Plans the sort for its job's target. */
void plan_sort(Plan *plan, const Sort *sort);
