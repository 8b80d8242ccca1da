// Both scans on the host.
#include "algorithms/scan/scan_items.hpp"

HOST_ENTRY { scan_items(arguments, 0, arguments.length, never); }
