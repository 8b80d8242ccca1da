/* gpush's sort of segments of one length that fit in a block, on a GPU. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

bool row_sort_fits(const Sort *sort);

/* The outputs get the first `kept` items of each sorted row, with no gaps. */
void plan_row_sort(Plan *plan, const Sort *sort, int64_t kept);
