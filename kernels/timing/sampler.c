#include "kernels/timing/sampler.h"

#include "kernels/support/clock.h"

#include <stdatomic.h>

Activity activity_of(const Engine *engine) {
  const CacheStats *stats = &engine->cache.stats;
  return (Activity){engine->device->queued, engine->device->waits,
                    stats->compiles + stats->disk_hits};
}

Conduct conduct_since(const Engine *engine, Activity before) {
  Activity now = activity_of(engine);
  if (now.loads != before.loads) return CONDUCT_LOADED;
  if (now.waits != before.waits) return CONDUCT_WAITED;
  return now.queued != before.queued ? CONDUCT_QUEUED : CONDUCT_IDLE;
}

/* With no gate, an eviction still under way would hide a varying part of the host's time. */
static Error *queue_start(Sampler *sampler, Flush flush) {
  Device *device = sampler->engine->device;
  if (!device->info.is_gpu) return error_new("the host back end has only the host's clock");
  if (!sampler->start) TRY(device->backend->event_create(device, &sampler->start));
  if (!sampler->stop) TRY(device->backend->event_create(device, &sampler->stop));
  TRY(stage_prepare(&sampler->stage, sampler->engine, flush));
  TRY(stage_evict(&sampler->stage, flush));
  TRY(sampler->mode == MODE_GATED ? stage_close_gate(&sampler->stage) : device_wait(device));
  return device->backend->event_record(device, sampler->start);
}

Error *sampler_begin(Sampler *sampler, Mode mode, Flush flush) {
  sampler->mode = mode;
  Error *error = mode == MODE_WALL ? NULL : queue_start(sampler, flush);
  if (error) sampler_abandon(sampler);
  sampler->before = activity_of(sampler->engine);
  sampler->began = clock_seconds();
  return error;
}

static Error *read_events(Sampler *sampler, Sample *sample) {
  Device *device = sampler->engine->device;
  TRY(device->backend->event_record(device, sampler->stop));
  TRY(stage_read_clock(&sampler->stage));
  /* The wait opens the gate, and that store must not overtake those that queued the work. */
  atomic_thread_fence(memory_order_seq_cst);
  TRY(device_wait(device));
  sample->hertz = stage_hertz(&sampler->stage);
  return device->backend->event_seconds(device, sampler->start, sampler->stop, &sample->seconds);
}

Error *sampler_end(Sampler *sampler, Sample *sample) {
  *sample = (Sample){.seconds = clock_seconds() - sampler->began};
  sample->conduct = conduct_since(sampler->engine, sampler->before);
  if (sampler->mode == MODE_WALL) return NULL;
  Error *error = read_events(sampler, sample);
  if (error) sampler_abandon(sampler);
  bool gave_up = sampler->mode == MODE_GATED && stage_gate_gave_up(&sampler->stage);
  if (gave_up && sample->conduct < CONDUCT_WAITED) sample->conduct = CONDUCT_WAITED;
  return error;
}

/* Opening the gate is not enough: the next sample could close it before this one's kernel looks. */
void sampler_abandon(Sampler *sampler) {
  if (sampler->mode != MODE_WALL) error_free(device_wait(sampler->engine->device));
}

void sampler_close(Sampler *sampler) {
  Device *device = sampler->engine->device;
  if (!device) return;
  stage_close(&sampler->stage);
  if (sampler->start) device->backend->event_destroy(device, sampler->start);
  if (sampler->stop) device->backend->event_destroy(device, sampler->stop);
  sampler->start = sampler->stop = NULL;
}
