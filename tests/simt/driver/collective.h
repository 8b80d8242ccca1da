/* The results of what the lanes of a warp do together. */
#pragma once

#include "tests/simt/kernel/interface.h"

enum { WARP = 32 };

#define FOR_EACH_LANE(lane, lanes)                                                                 \
  for (unsigned rest = (lanes), (lane); rest && ((lane) = __builtin_ctz(rest), 1); rest &= rest - 1)

typedef struct Offer {
  SimtOperation operation;
  unsigned lanes;
  int source;
  long long value, result;
} Offer;

/* Sets the result in the offer of each lane that takes part with `last`, one of `offers`. */
void collective_resolve(Offer offers[WARP], const Offer *last);
