/* gpush's sort for a short input in the default order on a GPU. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

/* Whether the input is short enough, and its keys narrow enough. */
bool rank_sort_fits(const Sort *sort);

void plan_rank_sort(Plan *plan, const Sort *sort);
