/* A count that an algorithm writes on the device, such as the number of items that a select keeps.
 * The host fetches it only when it is asked for, so the call itself does not wait. */
#pragma once

#include "bindings/core/instance.h"

/* A userdata. Every result whose length depends on the count keeps it alive. */
typedef struct PendingCount {
  Counter *counter; /* NULL once the value has been fetched, or the userdata finalized. */
  int64_t on_host;  /* The job's `host_count`. It is INT64_MIN if the count is on the device. */
  bool is_known;
  int64_t value;
  int64_t limit;    /* The value is cut to this. */
  bool may_overrun; /* The work had no bounds checks, so no fault reports a count over `limit`. */
} PendingCount;

/* Pushes a count with no limit. */
PendingCount *pending_count_push(lua_State *L);

/* The first call waits for the device, and raises any fault. */
int64_t pending_count_value(lua_State *L, PendingCount *count);
