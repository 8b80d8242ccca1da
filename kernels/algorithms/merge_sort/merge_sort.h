/* gpush's merge sort on a GPU, which takes any keys in any order. */
#pragma once

#include "kernels/algorithms/sort/sort.h"

void plan_merge_sort(Plan *plan, const Sort *sort);
