// argmin and argmax on the host.
#include "algorithms/argmin/candidate.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  Candidate best = candidate_at(arguments, 0);
  for (i64 i = 1; i < arguments.length; i++) best = Better{}(best, candidate_at(arguments, i));
  store_result(arguments, best);
}
