// equal on the host.
#include "algorithms/equal/agreement.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  Agreement agree = agreement_for(arguments);
  // As on a GPU, every item is read, and so may fault. The loop goes backwards so that the earliest
  // difference is stored last.
  for (i64 i = arguments.length - 1; i >= 0; i--)
    if (!agree(get(arguments.left, i, guard), get(arguments.right, i, guard)))
      *arguments.mismatch = i;
}
