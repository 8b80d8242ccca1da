#include "tests/simt/driver/collective.h"

#include "kernels/support/integers.h"

/* CUDA leaves undefined what a lane reads from one that takes no part. */
#define JUNK 0x25a5a5a5a5a5a5a5

static long long shuffled(const Offer *offers, const Offer *own) {
  return own->lanes >> own->source & 1 ? offers[own->source].value : JUNK;
}

static unsigned lanes_with(const Offer *offers, unsigned lanes, long long value) {
  unsigned found = 0;
  FOR_EACH_LANE(lane, lanes) found |= (unsigned)(offers[lane].value == value) << lane;
  return found;
}

static long long reduced(const Offer *offers, const Offer *last) {
  long long sum = 0, least = last->value, most = last->value;
  FOR_EACH_LANE(lane, last->lanes) {
    sum += offers[lane].value;
    least = min_of(least, offers[lane].value);
    most = max_of(most, offers[lane].value);
  }
  return last->operation == SIMT_SUM ? sum : last->operation == SIMT_MINIMUM ? least : most;
}

static void give_all(Offer *offers, unsigned lanes, long long result) {
  FOR_EACH_LANE(lane, lanes) offers[lane].result = result;
}

void collective_resolve(Offer offers[WARP], const Offer *last) {
  unsigned lanes = last->lanes;
  if (last->operation == SIMT_SHUFFLE) {
    FOR_EACH_LANE(lane, lanes) offers[lane].result = shuffled(offers, &offers[lane]);
  } else if (last->operation == SIMT_MATCH) {
    FOR_EACH_LANE(lane, lanes) offers[lane].result = lanes_with(offers, lanes, offers[lane].value);
  } else if (last->operation == SIMT_BALLOT) {
    give_all(offers, lanes, lanes & ~lanes_with(offers, lanes, 0));
  } else {
    give_all(offers, lanes, reduced(offers, last));
  }
}
