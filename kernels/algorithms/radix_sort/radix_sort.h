/* gpush's radix sort, for the default order on a GPU. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

/* Whether the keys and values are narrow enough. */
bool radix_sort_fits(const Sort *sort);

/* The passes read back what they write. So both outputs must be readable, and that of the keys must
 * have the keys' type. */
void plan_radix_sort(Plan *plan, const Sort *sort);
