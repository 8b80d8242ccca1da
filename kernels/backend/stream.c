#include "kernels/backend/stream.h"

#include "kernels/support/clock.h"

#include <stdlib.h>

enum { PATIENCE_SECONDS = 2 };

struct Stream {
  Stream *next;
  void *handle;
  bool closed;
};

typedef struct Postponed {
  struct Postponed *next;
  bool is_module;
  MemoryKind kind;
  void *handle;
} Postponed;

Error *stream_open(Device *device, Stream **stream) {
  Stream *made = calloc(1, sizeof *made);
  if (!made) return error_no_host_memory();
  Error *error = device->backend->stream_create(device, &made->handle);
  if (error) {
    free(made);
    return error;
  }
  made->next = device->streams;
  *stream = device->streams = made;
  return NULL;
}

void stream_close(Device *device, Stream *stream) {
  stream->closed = true;
  streams_are_busy(device);
}

Error *stream_launch(Device *device, Stream *stream, void *kernel, Grid grid, void **arguments) {
  TRY(device->backend->stream_follow(device, stream->handle));
  return device->backend->launch_grid(device, stream->handle, kernel, grid, arguments);
}

Error *stream_wait(Device *device, Stream *stream) {
  device_expect_wait(device);
  TRY(device->backend->stream_wait(device, stream->handle));
  streams_are_busy(device);
  return NULL;
}

/* Queued work may use the thing too. A failure of this wait fails the next one as well. */
static void carry_out(Device *device, Postponed task) {
  if (task.is_module || task.kind == MEMORY_PINNED) error_free(device_wait(device));
  if (task.is_module)
    device->backend->unload(device, task.handle);
  else
    device->backend->release(device, task.kind, task.handle);
}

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
  for (Postponed *task = NULL; (task = device->postponed); free(task)) {
    device->postponed = task->next;
    carry_out(device, *task);
  }
  return false;
}

Error *streams_allow_load(Device *device) {
  for (double start = clock_seconds(); streams_are_busy(device); clock_pause(1e-3))
    if (clock_seconds() - start > PATIENCE_SECONDS)
      return error_new("new code cannot be loaded while a kernel on a side stream is running; use "
                       "it once before that launch, or end the kernel and call stream:sync()");
  return NULL;
}

/* With no memory to note it in, a leak is better than a hang. */
static void submit(Device *device, Postponed task) {
  if (!streams_are_busy(device)) {
    carry_out(device, task);
    return;
  }
  Postponed *kept = malloc(sizeof *kept);
  if (!kept) return;
  *kept = task;
  kept->next = device->postponed;
  device->postponed = kept;
}

void streams_release(Device *device, MemoryKind kind, void *address) {
  submit(device, (Postponed){.kind = kind, .handle = address});
}

void streams_unload(Device *device, void *module) {
  submit(device, (Postponed){.is_module = true, .handle = module});
}
