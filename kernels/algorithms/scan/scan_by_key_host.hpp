// The scans with keys, on the host.
#include "algorithms/scan/scan_items.hpp"
#include "host/runs.hpp"

HOST_ENTRY {
  RunFinder runs;
  scan_items(arguments, 0, arguments.length, [&](i64 i) { return runs.is_head(arguments, i); });
}
