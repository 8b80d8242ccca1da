/* The algorithm table. Each row is defined in its family's folder. */
#pragma once

#include "kernels/runtime/algorithm.h"

/* Ends with NULL. */
extern const Algorithm *const algorithms[];
