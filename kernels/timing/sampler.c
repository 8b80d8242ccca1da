#include "kernels/timing/sampler.h"

#include "kernels/support/clock.h"

#include <stdatomic.h>

WorkKind work_kind_since(const Device *device, Activity before) {
  Activity now = device->activity;
  if (now.loads != before.loads) return WORK_LOADED;
  if (now.waits != before.waits) return WORK_WAITED;
  return now.queued != before.queued ? WORK_QUEUED : WORK_IDLE;
}

/* A kernel's time depends, by up to 0.2 us, on whether an odd or an even number of launches came
 * before it. Samples with equal numbers of launches could all fall on one side, so every second
 * sample has one launch more. A sample with a tail is only traced, and its trace would show that
 * launch as work. */
static Error *vary_launch_count(Sampler *sampler) {
  sampler->is_padded = !sampler->is_padded && !sampler->tail;
  return sampler->is_padded ? timer_kernels_pad_queue(&sampler->kernels) : NULL;
}

/* Without a gate, this waits for the eviction. An eviction that was still running would hide a
 * varying part of the time that the host takes to queue the work. */
static Error *queue_start(Sampler *sampler, Flush flush) {
  Device *device = sampler->engine->device;
  if (!device->info.is_gpu) return error_new("the host back end has only the host's clock");
  if (!sampler->start) TRY(device->backend->event_create(device, &sampler->start));
  if (!sampler->stop) TRY(device->backend->event_create(device, &sampler->stop));
  TRY(timer_kernels_prepare(&sampler->kernels, sampler->engine, flush));
  TRY(vary_launch_count(sampler));
  TRY(timer_kernels_evict_l2(&sampler->kernels, flush));
  TRY(sampler->mode == MODE_GATED ? timer_kernels_close_gate(&sampler->kernels)
                                  : device_wait(device));
  return device->backend->event_record(device, sampler->start);
}

Error *sampler_begin(Sampler *sampler, Mode mode, Flush flush) {
  sampler->mode = mode;
  Error *error = mode == MODE_WALL ? NULL : queue_start(sampler, flush);
  if (error) sampler_abandon(sampler);
  sampler->before = sampler->engine->device->activity;
  sampler->began = clock_seconds();
  return error;
}

static Error *read_events(Sampler *sampler, Sample *sample) {
  Device *device = sampler->engine->device;
  TRY(device->backend->event_record(device, sampler->stop));
  TRY(timer_kernels_read_clock(&sampler->kernels));
  if (sampler->tail) TRY(device->backend->event_record(device, sampler->tail));
  /* The wait opens the gate, and that store must not overtake those that queued the work. */
  atomic_thread_fence(memory_order_seq_cst);
  TRY(device_wait(device));
  sample->hertz = timer_kernels_hertz(&sampler->kernels);
  return device->backend->event_seconds(device, sampler->start, sampler->stop, &sample->seconds);
}

Error *sampler_end(Sampler *sampler, Sample *sample) {
  *sample = (Sample){.seconds = clock_seconds() - sampler->began};
  sample->work_kind = work_kind_since(sampler->engine->device, sampler->before);
  sample->is_foreign = sampler->engine->device->activity.foreign != sampler->before.foreign;
  if (sampler->mode == MODE_WALL) return NULL;
  Error *error = read_events(sampler, sample);
  if (error) sampler_abandon(sampler);
  bool gave_up = sampler->mode == MODE_GATED && timer_kernels_gate_gave_up(&sampler->kernels);
  if (gave_up && sample->work_kind < WORK_WAITED) sample->work_kind = WORK_WAITED;
  return error;
}

/* This waits, rather than only opening the gate. The next sample could otherwise close the gate
 * again before this sample's kernel had seen it open. */
void sampler_abandon(Sampler *sampler) {
  if (sampler->mode != MODE_WALL) error_free(device_wait(sampler->engine->device));
}

void sampler_close(Sampler *sampler) {
  Device *device = sampler->engine->device;
  if (!device) return;
  timer_kernels_close(&sampler->kernels);
  if (sampler->start) device->backend->event_destroy(device, sampler->start);
  if (sampler->stop) device->backend->event_destroy(device, sampler->stop);
  sampler->start = sampler->stop = NULL;
}
