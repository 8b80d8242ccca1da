#include "kernels/timing/stray_work.h"

#include "kernels/timing/cupti_library.h"
#include "kernels/timing/trace.h"

#include <math.h>
#include <string.h>

/* Work that goes on for longer than this is taken to be a persistent kernel. */
static const double WAIT_LIMIT_SECONDS = 1;

/* Copy engines and SMs stamp their records by clocks that can differ slightly. The clock
 * reading and a wait for an idle device together take about 20 us. */
static const double TRACE_SLACK_SECONDS = 1e-6, WAIT_SLACK_SECONDS = 50e-6;

/* The most time that passes between a kernel's end and an event that is queued behind it. */
static const double EVENT_DELAY_SECONDS = 5e-6;

typedef struct Search {
  StrayWork *stray;
  double tail_seconds; /* From the stop event to the sampler's tail event. */
} Search;

static bool is_kernel(const TracedWork *work, const char *name) {
  return work->name && strcmp(work->name, name) == 0;
}

static double seconds_between(uint64_t from, uint64_t to) {
  return 1e-9 * (double)(int64_t)(to - from);
}

/* The latest launch of a kernel before the driver's call number `before`, or NULL. */
static const TracedWork *last_launch(const TracedWork *work, int64_t count, const char *name,
                                     uint32_t before) {
  const TracedWork *last = NULL;
  for (const TracedWork *at = work; at < work + count; at++)
    if (is_kernel(at, name) && at->call < before && (!last || at->call > last->call)) last = at;
  return last;
}

/* The timer's own kernels place the interval in the trace. The gate ends at the start event. The
 * clock's kernel is queued behind the stop event, but starts much later if stray work fills the
 * GPU. So the stop event is also found by going back from that kernel's end. */
static void compare_with_interval(void *context, const TracedWork *work, int64_t count) {
  const Search *search = context;
  StrayWork *stray = search->stray;
  const TracedWork *clock = last_launch(work, count, "read_clock", UINT32_MAX);
  const TracedWork *mark = clock ? last_launch(work, count, "read_clock", clock->call) : NULL;
  const TracedWork *gate = last_launch(work, count, "hold_gate", UINT32_MAX);
  stray->was_traced = mark != NULL;
  if (!mark) return;
  if (gate && gate->call < mark->call) gate = NULL;
  double clock_delay = fmax(0, search->tail_seconds - EVENT_DELAY_SECONDS -
                                   seconds_between(clock->start, clock->end));
  for (const TracedWork *at = work; at < work + count; at++) {
    if (at->call <= mark->call) continue;
    stray->has_work |= at != clock && at != gate;
    if (at->stream == clock->stream) continue;
    double late = at->end ? seconds_between(clock->start, at->end) + clock_delay : INFINITY;
    double early = gate && at->start ? seconds_between(at->start, gate->end) : 0;
    stray->is_late |= late > TRACE_SLACK_SECONDS;
    stray->is_early |= early > TRACE_SLACK_SECONDS;
  }
}

Error *stray_search_begin(Sampler *sampler, StrayWork *stray) {
  Device *device = sampler->engine->device;
  TRY(timer_kernels_prepare(&sampler->kernels, sampler->engine, FLUSH_NONE));
  TRY(device->backend->event_create(device, &sampler->tail));
  Error *no_trace = trace_begin(TRACE_CONCURRENT);
  *stray = (StrayWork){.was_traced = !no_trace};
  error_free(no_trace);
  return NULL;
}

Error *stray_search_mark(Sampler *sampler) {
  TRY(timer_kernels_read_clock(&sampler->kernels));
  return device_wait(sampler->engine->device);
}

/* If the sample has failed, its events give no time, and the caller ignores the result. */
void stray_search_end(Sampler *sampler, StrayWork *stray) {
  Device *device = sampler->engine->device;
  Search search = {stray, 0};
  double waited = 0;
  bool is_idle = device->backend->wait_for_all(device, WAIT_LIMIT_SECONDS, &waited);
  error_free(
      device->backend->event_seconds(device, sampler->stop, sampler->tail, &search.tail_seconds));
  device->backend->event_destroy(device, sampler->tail);
  sampler->tail = NULL;
  if (stray->was_traced) {
    trace_end(compare_with_interval, &search);
    if (is_idle) cupti_detach();
  }
  /* Without a trace, stray work shows as a long wait, or as a late clock reading. */
  if (!stray->was_traced) stray->is_late = waited + search.tail_seconds > WAIT_SLACK_SECONDS;
  stray->is_late |= !is_idle;
}
