#include "kernels/runtime/engine.h"

#include <stdlib.h>

enum { COUNTERS_PER_SLAB = 512 };

/* Counters that share one device allocation, which starts at the first one's address. */
typedef struct CounterSlab {
  struct CounterSlab *next;
  Counter counters[COUNTERS_PER_SLAB];
} CounterSlab;

static Error *add_slab(Engine *engine) {
  int64_t *values = NULL;
  TRY(device_allocate(engine->device, MEMORY_DEVICE, COUNTERS_PER_SLAB * sizeof *values,
                      (void **)&values));
  CounterSlab *slab = malloc(sizeof *slab);
  if (!slab) {
    device_release(engine->device, MEMORY_DEVICE, values);
    return error_no_host_memory();
  }
  slab->next = engine->counter_slabs;
  engine->counter_slabs = slab;
  for (int i = 0; i < COUNTERS_PER_SLAB; i++) {
    slab->counters[i].address = values + i;
    engine_return_counter(engine, &slab->counters[i]);
  }
  return NULL;
}

Error *engine_take_counter(Engine *engine, Counter **counter) {
  if (!engine->spare_counters) TRY(add_slab(engine));
  *counter = engine->spare_counters;
  engine->spare_counters = (*counter)->next_spare;
  return NULL;
}

void engine_return_counter(Engine *engine, Counter *counter) {
  counter->next_spare = engine->spare_counters;
  engine->spare_counters = counter;
}

Error *engine_open(Engine *engine, Device *device) {
  engine->device = device;
  TRY(device_allocate(device, MEMORY_PINNED, sizeof(FaultReport), (void **)&engine->fault_report));
  *engine->fault_report = (FaultReport){0};
  TRY(device_allocate(device, MEMORY_DEVICE, sizeof(FaultLatch), (void **)&engine->fault_latch));
  TRY(add_slab(engine));
  TRY(workspace_open(&engine->workspace, device));
  FaultLatch faults = {.report = engine->fault_report};
  return device_upload(device, engine->fault_latch, &faults, sizeof faults);
}

void engine_close(Engine *engine) {
  Device *device = engine->device;
  if (!device) return;
  background_free(&engine->cache.background);
  error_free(device_wait(device));
  cache_clear(&engine->cache, device);
  for (CounterSlab *slab = NULL; (slab = engine->counter_slabs); free(slab)) {
    engine->counter_slabs = slab->next;
    device_release(device, MEMORY_DEVICE, slab->counters[0].address);
  }
  workspace_close(&engine->workspace);
  device_release(device, MEMORY_DEVICE, engine->fault_latch);
  device_release(device, MEMORY_PINNED, engine->fault_report);
  device_close(device);
  *engine = (Engine){.cache = engine->cache};
}
