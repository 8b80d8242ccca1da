/* Computes the results of warp-level operations: shuffles, votes and reductions. */
#pragma once

#include "tests/simt/kernel/interface.h"

enum { WARP = 32 };

#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (unsigned rest = (lanes), (lane); rest && ((lane) = __builtin_ctz(rest), 1); rest &= rest - 1)

/* One lane's arguments to an operation, and its result. */
typedef struct LaneCall {
  SimtOperation operation;
  unsigned lanes;
  int source;
  long long value, result;
} LaneCall;

/* Sets the result of every lane in the operation. `last` is the call of the last lane to arrive. */
void collective_resolve(LaneCall calls[WARP], const LaneCall *last);
