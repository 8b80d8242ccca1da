/* The sizes that lookup.c and lookup_device.cuh share. Valid as C, and as C++ with no headers. */
#pragma once

enum { LOOKUP_ENTRIES = 1 << 16, LOOKUP_FILL_THREADS = 256 };

/* A table has a result and a bit for each entry. */
#define LOOKUP_TABLE_BYTES(result_bytes) (LOOKUP_ENTRIES * (result_bytes) + LOOKUP_ENTRIES / 8)
