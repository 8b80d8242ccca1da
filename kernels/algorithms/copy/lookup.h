/* A copy of costly functions of 16-bit items, through a table of their results
 * (lookup_device.cuh). */
#pragma once

#include "kernels/runtime/plan.h"

/* Whether the copy can use a table, and gains by that. */
bool lookup_suits(const Job *job, const Iterator *in, const Iterator *out);

void lookup_plan(Plan *plan, const Job *job, const Iterator *in, const Iterator *out);
