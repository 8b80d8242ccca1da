// partition on the host. The rejected items fill the output from the back.
#include "algorithms/select/compact.hpp"

HOST_ENTRY {
  i64 back = arguments.length;
  compact(arguments, guard, [&](i64, In::Item item) {
    bool passes = holds(arguments.keep, guard, item);
    if (!passes) put(arguments.out, --back, item, guard);
    return passes;
  });
}
