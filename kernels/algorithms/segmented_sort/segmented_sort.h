/* gpush's sort of segments on a GPU, which takes any keys in any order. */
#pragma once

#include "kernels/algorithms/order/sort_request.h"

void plan_segmented_sort(Plan *plan, const Sort *sort);
