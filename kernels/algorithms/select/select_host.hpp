// select on the host.
#include "algorithms/select/compact.hpp"

HOST_ENTRY {
  compact(arguments, guard, [&](i64, In::Item item) { return holds(arguments.keep, guard, item); });
}
