// copy, sequence and fill on the host.
#include "host/entry.hpp"

HOST_ENTRY {
  for (i64 i = 0; i < arguments.length; i++)
    put(arguments.out, i, get(arguments.in, i, guard), guard);
}
