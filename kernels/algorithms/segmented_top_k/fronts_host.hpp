// Copies the first k items of each sorted segment (fronts.cuh), on the host.
#include "algorithms/segmented_top_k/fronts.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  for (i64 slot = 0; slot < arguments.slots; slot++) copy_front(arguments, slot);
}
