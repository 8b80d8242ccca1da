/* Times one run of some work, which the caller queues between sampler_begin and sampler_end.
 *
 * A gated sample queues: eviction, gate, start event, work, stop event, clock reading. Queue order
 * puts the end of the eviction before the start event, and the gate opens only once the stop event
 * is queued, so the device never waits for the host between the two events. */
#pragma once

#include "kernels/timing/timer_kernels.h"

typedef enum Mode {
  MODE_GATED,
  MODE_SYNC, /* Events with no gate, for work that waits for the device. */
  MODE_WALL, /* The host's clock, with no eviction and no wait. The host back end has no other. */
} Mode;

/* What some work did. If several kinds apply, the last one listed is used. */
typedef enum WorkKind {
  WORK_IDLE,
  WORK_QUEUED,
  WORK_WAITED, /* It waited for the device, which makes a gated sample invalid. */
  WORK_LOADED, /* It compiled code, or read some from disk. */
} WorkKind;

WorkKind work_kind_since(const Device *device, Activity before);

typedef struct Sample {
  double seconds;
  double hertz; /* The SM clock's rate just after the work; 0 if unknown. */
  WorkKind work_kind;
  bool is_foreign; /* The work may have used other streams. */
} Sample;

/* Initialize a Sampler as {.engine = engine}, and close it before the engine. */
typedef struct Sampler {
  Engine *engine;
  TimerKernels kernels;
  void *start, *stop;
  void *tail;     /* If set, an event to record after the clock reading. */
  bool is_padded; /* The latest sample began with an empty kernel. */
  Mode mode;
  Activity before;
  double began;
} Sampler;

/* Unless this fails, sampler_end or sampler_abandon must follow. */
Error *sampler_begin(Sampler *sampler, Mode mode, Flush flush);

/* Waits for the work, except in MODE_WALL. */
Error *sampler_end(Sampler *sampler, Sample *sample);

void sampler_abandon(Sampler *sampler);
void sampler_close(Sampler *sampler);
