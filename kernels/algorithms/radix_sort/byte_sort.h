/* The sort of a few thousand one-byte integers with no values. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

bool byte_sort_fits(const Sort *sort);
void plan_byte_sort(Plan *plan, const Sort *sort);
