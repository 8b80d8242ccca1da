// find on the host.
#include "host/entry.hpp"

HOST_ENTRY {
  i64 i = 0;
  while (i < arguments.length && !holds(arguments.predicate, guard, get(arguments.in, i, guard)))
    i++;
  *arguments.position = i;
}
