#include "algorithms/equal/agreement.cuh"
#include "host/entry.hpp"

HOST_ENTRY {
  // Backwards and to the end, so that every item is read, and may fault, as on a GPU.
  for (i64 i = arguments.length - 1; i >= 0; i--)
    if (!items_agree(get(arguments.left, i, guard), get(arguments.right, i, guard),
                     arguments.tolerance))
      *arguments.mismatch = i;
}
