#include "kernels/backend/stream.h"

#include "kernels/support/clock.h"

#include <stdlib.h>

enum { LOAD_TIMEOUT_SECONDS = 2 };

struct Stream {
  Stream *next;
  void *handle;
  bool closed;
};

/* A module to unload, or memory to release, once no side stream is busy. */
typedef struct DeferredRelease {
  struct DeferredRelease *next;
  bool is_module;
  MemoryKind kind;
  void *handle;
} DeferredRelease;

Error *stream_open(Device *device, Stream **stream) {
  Stream *created = calloc(1, sizeof *created);
  if (!created) return error_no_host_memory();
  Error *error = device->backend->stream_create(device, &created->handle);
  if (error) {
    free(created);
    return error;
  }
  created->next = device->streams;
  *stream = device->streams = created;
  return NULL;
}

void stream_close(Device *device, Stream *stream) {
  stream->closed = true;
  streams_are_busy(device);
}

Error *stream_launch(Device *device, Stream *stream, void *kernel, Grid grid, void **arguments) {
  device->activity.foreign++;
  TRY(device->backend->stream_follow(device, stream->handle));
  return device->backend->launch_grid(device, stream->handle, kernel, grid, arguments);
}

Error *stream_wait(Device *device, Stream *stream) {
  device_expect_wait(device);
  TRY(device->backend->stream_wait(device, stream->handle));
  streams_are_busy(device);
  return NULL;
}

/* Queued work may still use the module or the memory, so this waits for the queue first. An
 * error of that wait is dropped, because the next wait will report it again. */
static void release_now(Device *device, DeferredRelease release) {
  if (release.is_module || device_allocation_waits(device, release.kind))
    error_free(device_wait(device));
  if (release.is_module)
    device->backend->unload(device, release.handle);
  else
    device->backend->release(device, release.kind, release.handle);
}

/* Returns whether any stream is busy, and destroys the closed streams that have finished. */
static bool poll_streams(Device *device) {
  bool any_busy = false;
  for (Stream **link = &device->streams, *stream = NULL; (stream = *link);) {
    bool busy = device->backend->stream_is_busy(device, stream->handle);
    any_busy |= busy;
    if (busy || !stream->closed) {
      link = &stream->next;
      continue;
    }
    *link = stream->next;
    device->backend->stream_destroy(device, stream->handle);
    free(stream);
  }
  return any_busy;
}

bool streams_are_busy(Device *device) {
  if (poll_streams(device)) return true;
  for (DeferredRelease *release = NULL; (release = device->deferred_releases); free(release)) {
    device->deferred_releases = release->next;
    release_now(device, *release);
  }
  return false;
}

static bool side_streams_end_within(Device *device, double limit) {
  for (double start = clock_seconds(); streams_are_busy(device); clock_pause(1e-4))
    if (clock_seconds() - start > limit) return false;
  return true;
}

bool streams_settle(Device *device, double limit) {
  double waited = 0;
  if (device->activity.foreign == 0) return true;
  device->is_unsettled = !side_streams_end_within(device, limit) ||
                         !device->backend->wait_for_all(device, limit, &waited);
  return !device->is_unsettled;
}

Error *streams_allow_load(Device *device) {
  if (side_streams_end_within(device, LOAD_TIMEOUT_SECONDS)) return NULL;
  return error_new("new code cannot be loaded while a kernel on a side stream is running; use it "
                   "once before that launch, or end the kernel and call stream:sync()");
}

/* If there is no host memory to record the release in, the resource leaks: releasing it now could
 * hang. */
static void release_or_defer(Device *device, DeferredRelease release) {
  if (!streams_are_busy(device)) {
    release_now(device, release);
    return;
  }
  DeferredRelease *deferred = malloc(sizeof *deferred);
  if (!deferred) return;
  *deferred = release;
  deferred->next = device->deferred_releases;
  device->deferred_releases = deferred;
}

void streams_release(Device *device, MemoryKind kind, void *address) {
  release_or_defer(device, (DeferredRelease){.kind = kind, .handle = address});
}

void streams_unload(Device *device, void *module) {
  release_or_defer(device, (DeferredRelease){.is_module = true, .handle = module});
}
