/* An open device, with what the runner keeps on it between calls. */
#pragma once

#include "kernels/jit/cache.h"
#include "kernels/runtime/traffic.h"
#include "kernels/runtime/workspace.h"

/* An i64 on the device, for a result that the host may never ask for. */
typedef struct Counter {
  int64_t *address;
  struct Counter *next_spare;
} Counter;

typedef struct Engine {
  Device *device;
  Cache cache;
  Workspace workspace;
  Traffic traffic;
  uint64_t calls;   /* Jobs run so far. */
  bool only_builds; /* Jobs start the builds of their code, and do not run. Their counts are 0. */

  FaultLatch *fault_latch;
  FaultReport *fault_report;

  struct CounterSlab *counter_slabs;
  Counter *spare_counters;
} Engine;

/* The engine owns the device from here on. Close the engine even if this fails. */
Error *engine_open(Engine *engine, Device *device);
void engine_close(Engine *engine);

Error *engine_take_counter(Engine *engine, Counter **counter);

/* A counter may be returned while the work that writes it is still queued, since its next user will
 * be queued after that work. */
void engine_return_counter(Engine *engine, Counter *counter);
