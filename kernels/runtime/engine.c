#include "kernels/runtime/engine.h"

#include "kernels/support/integers.h"

#include <string.h>

enum { COUNTERS_PER_SLAB = 512, LAST_EPOCH = (1 << 22) - 1, MIN_DESCRIPTOR_BYTES = 1 << 16 };

Error *engine_open(Engine *engine, Device *device) {
  engine->device = device;
  TRY(device_allocate(device, MEMORY_PINNED, sizeof(FaultReport), (void **)&engine->fault_report));
  *engine->fault_report = (FaultReport){0};
  TRY(device_allocate(device, MEMORY_DEVICE, sizeof(FaultState), (void **)&engine->fault_state));
  TRY(engine_take_counter(engine, &engine->tally));
  TRY(device_set_bytes(device, engine->tally, 0, sizeof(int64_t)));
  for (int i = 0; i < COUNT_OF(engine->queue_lengths); i++) {
    TRY(engine_take_counter(engine, &engine->queue_lengths[i]));
    TRY(device_set_bytes(device, engine->queue_lengths[i], 0, sizeof(int64_t)));
  }
  FaultState state = {.report = engine->fault_report};
  return device_upload(device, engine->fault_state, &state, sizeof state);
}

static void push_pointer(Text *stack, void *pointer) {
  text_append(stack, &pointer, sizeof pointer);
}

static void *pop_pointer(Text *stack) {
  void *pointer = NULL;
  if (stack->length == 0) return NULL;
  stack->length -= sizeof pointer;
  memcpy(&pointer, stack->data + stack->length, sizeof pointer);
  return pointer;
}

void engine_close(Engine *engine) {
  Device *device = engine->device;
  if (!device) return;
  error_free(device_wait(device));
  cache_clear(&engine->cache, device);
  while (engine->counter_slabs.length > 0)
    device_release(device, MEMORY_DEVICE, pop_pointer(&engine->counter_slabs));
  text_free(&engine->counter_slabs);
  text_free(&engine->spare_counters);
  device_release(device, MEMORY_DEVICE, engine->scratch);
  device_release(device, MEMORY_DEVICE, engine->descriptors);
  device_release(device, MEMORY_DEVICE, engine->fault_state);
  device_release(device, MEMORY_PINNED, engine->fault_report);
  device_close(device);
  *engine = (Engine){.cache = engine->cache};
}

static Error *add_slab(Engine *engine) {
  int64_t *slab = NULL;
  TRY(device_allocate(engine->device, MEMORY_DEVICE, COUNTERS_PER_SLAB * sizeof *slab,
                      (void **)&slab));
  push_pointer(&engine->counter_slabs, slab);
  for (int i = 0; i < COUNTERS_PER_SLAB; i++) push_pointer(&engine->spare_counters, slab + i);
  return text_status(&engine->spare_counters);
}

Error *engine_take_counter(Engine *engine, int64_t **counter) {
  if (engine->spare_counters.length == 0) TRY(add_slab(engine));
  *counter = pop_pointer(&engine->spare_counters);
  return NULL;
}

/* Safe with its writer still queued: the next user is queued after that. */
void engine_return_counter(Engine *engine, int64_t *counter) {
  if (counter) push_pointer(&engine->spare_counters, counter);
}

Error *engine_read_counter(Engine *engine, const int64_t *counter, int64_t *value) {
  return device_download(engine->device, value, counter, sizeof *value);
}

/* Allocating and releasing put work on the queue, which would be part of each call's time. So a
 * block is kept, unless it is too large to hold back from users. */
Error *engine_take_scratch(Engine *engine, int64_t bytes, void **scratch) {
  enum { MAX_KEPT_BYTES = 16 << 20 };
  if (engine->scratch_is_taken || bytes > MAX_KEPT_BYTES)
    return device_allocate(engine->device, MEMORY_DEVICE, bytes, scratch);
  if (bytes > engine->scratch_bytes) {
    device_release(engine->device, MEMORY_DEVICE, engine->scratch);
    engine->scratch = NULL;
    engine->scratch_bytes = 0;
    TRY(device_allocate(engine->device, MEMORY_DEVICE, bytes, &engine->scratch));
    engine->scratch_bytes = bytes;
  }
  engine->scratch_is_taken = true;
  *scratch = engine->scratch;
  return NULL;
}

void engine_return_scratch(Engine *engine, void *scratch) {
  if (scratch == engine->scratch)
    engine->scratch_is_taken = false;
  else
    device_release(engine->device, MEMORY_DEVICE, scratch);
}

static Error *grow_descriptors(Engine *engine, int64_t bytes) {
  device_release(engine->device, MEMORY_DEVICE, engine->descriptors);
  engine->descriptor_bytes = 0;
  TRY(device_allocate(engine->device, MEMORY_DEVICE, bytes, &engine->descriptors));
  engine->descriptor_bytes = bytes;
  engine->epoch = LAST_EPOCH;
  return NULL;
}

/* Every word of them is only ever a status. So they need clearing just when they are new, and when
 * the epoch wraps and old statuses could pass for current ones. */
Error *engine_next_descriptors(Engine *engine, int64_t tiles, int stride) {
  if (tiles > INT32_MAX) return error_new("there are too many items for one launch");
  if (tiles * stride > engine->descriptor_bytes)
    TRY(grow_descriptors(engine, max_of(tiles * stride, MIN_DESCRIPTOR_BYTES)));
  if (engine->epoch == LAST_EPOCH) {
    TRY(device_set_bytes(engine->device, engine->descriptors, 0, engine->descriptor_bytes));
    engine->epoch = 0;
  }
  engine->epoch++;
  return NULL;
}

static bool is_fresh(const Traffic *traffic, ByteRange bytes) {
  for (int i = 0; i < traffic->fresh_count; i++)
    if (traffic->fresh[i].low <= bytes.low && bytes.high <= traffic->fresh[i].high) return true;
  return false;
}

void traffic_note_fresh(Traffic *traffic, ByteRange bytes) {
  if (traffic->counting && traffic->fresh_count < TRAFFIC_MAX_FRESH && !is_fresh(traffic, bytes))
    traffic->fresh[traffic->fresh_count++] = bytes;
}

void traffic_note_in_place(Traffic *traffic, ByteRange bytes) {
  traffic->overwrites_input |= !is_fresh(traffic, bytes);
}
