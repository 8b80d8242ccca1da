// select_flagged on the host.
#include "algorithms/select/compact.hpp"

HOST_ENTRY {
  compact(arguments, guard,
          [&](i64 i, In::Item) { return convert<bool>(get(arguments.flags, i, guard)); });
}
