#include "tests/simt/driver/collective.h"

#include "kernels/support/integers.h"

/* What a shuffle reads from a lane outside its mask, which CUDA leaves undefined. */
#define JUNK 0x25a5a5a5a5a5a5a5

static long long shuffled(const LaneCall *calls, const LaneCall *own) {
  return own->lanes >> own->source & 1 ? calls[own->source].value : JUNK;
}

static unsigned lanes_with(const LaneCall *calls, unsigned lanes, long long value) {
  unsigned found = 0;
  FOR_EACH_LANE(lane, lanes) found |= (unsigned)(calls[lane].value == value) << lane;
  return found;
}

static long long reduced(const LaneCall *calls, const LaneCall *last) {
  long long sum = 0, least = last->value, most = last->value;
  FOR_EACH_LANE(lane, last->lanes) {
    sum += calls[lane].value;
    least = min_of(least, calls[lane].value);
    most = max_of(most, calls[lane].value);
  }
  return last->operation == SIMT_SUM ? sum : last->operation == SIMT_MINIMUM ? least : most;
}

static void give_all(LaneCall *calls, unsigned lanes, long long result) {
  FOR_EACH_LANE(lane, lanes) calls[lane].result = result;
}

void collective_resolve(LaneCall calls[WARP], const LaneCall *last) {
  unsigned lanes = last->lanes;
  if (last->operation == SIMT_SHUFFLE) {
    FOR_EACH_LANE(lane, lanes) calls[lane].result = shuffled(calls, &calls[lane]);
  } else if (last->operation == SIMT_MATCH) {
    FOR_EACH_LANE(lane, lanes) calls[lane].result = lanes_with(calls, lanes, calls[lane].value);
  } else if (last->operation == SIMT_BALLOT) {
    give_all(calls, lanes, lanes & ~lanes_with(calls, lanes, 0));
  } else {
    give_all(calls, lanes, reduced(calls, last));
  }
}
