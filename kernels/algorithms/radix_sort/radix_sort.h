/* gpush's radix sort, for the default order on a GPU. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

/* Whether the keys and values are narrow enough. */
bool radix_sort_fits(const Sort *sort);

/* Both outputs must be readable, and the keys' must hold them. */
void plan_radix_sort(Plan *plan, const Sort *sort);
