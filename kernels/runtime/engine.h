/* An open device, with what the algorithms keep on it between calls. */
#pragma once

#include "kernels/jit/cache.h"

typedef struct ByteRange {
  uint64_t low, high;
} ByteRange;

enum { TRAFFIC_MAX_FRESH = 64 };

/* What the algorithms have moved while `counting` was on. Counting makes them wait for their
 * results, so it is for untimed runs. */
typedef struct Traffic {
  bool counting;
  int64_t elements, bytes;
  bool overwrites_input;
  int fresh_count;
  ByteRange fresh[TRAFFIC_MAX_FRESH]; /* Allocated or filled since counting began. */
} Traffic;

/* Each run makes fresh bytes anew, so work on them in place does not reach the next run. */
void traffic_note_fresh(Traffic *traffic, ByteRange bytes);
void traffic_note_in_place(Traffic *traffic, ByteRange bytes);

typedef struct Engine {
  Device *device;
  Cache cache;
  Traffic traffic;
  uint64_t calls;

  FaultState *fault_state;
  FaultReport *fault_report;

  Text spare_counters; /* int64_t *, each a device address */
  Text counter_slabs;  /* void * */

  void *scratch;
  int64_t scratch_bytes;
  bool scratch_is_taken;

  void *descriptors;
  int64_t descriptor_bytes;
  int64_t epoch;

  /* Counters that kernels leave at zero for the next launch, which saves a launch that clears them.
   * A batched copy uses the first queue length and clears the second, and then they change places.
   */
  int64_t *tally;
  int64_t *queue_lengths[2];
} Engine;

/* Takes over the device, also if it fails. Close the engine either way. */
Error *engine_open(Engine *engine, Device *device);
void engine_close(Engine *engine);

/* Eight bytes on the device, for a result that the host may never ask for. */
Error *engine_take_counter(Engine *engine, int64_t **counter);
void engine_return_counter(Engine *engine, int64_t *counter);

/* Waits for the value. */
Error *engine_read_counter(Engine *engine, const int64_t *counter, int64_t *value);

/* Device memory for the work that is queued before it is returned. */
Error *engine_take_scratch(Engine *engine, int64_t bytes, void **scratch);
void engine_return_scratch(Engine *engine, void *scratch);

/* Descriptors for one launch that looks back (kernels/device/look_back.cuh): `stride` bytes for
 * each tile, in none of which the status has the epoch that engine->epoch then holds. */
Error *engine_next_descriptors(Engine *engine, int64_t tiles, int stride);
