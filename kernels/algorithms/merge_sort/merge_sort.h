/* gpush's merge sort on a GPU, which takes any keys in any order. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

void plan_merge_sort(Plan *plan, const Sort *sort);
