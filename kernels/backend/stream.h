/* Side streams, for kernels that run beside the device's queue, perhaps until they are told to
 * stop.
 *
 * The driver waits for every running kernel before it frees pinned memory or unloads code, which
 * with such a kernel is for ever. So while a side stream is busy those things are put off. */
#pragma once

#include "kernels/backend/device.h"

Error *stream_open(Device *device, Stream **stream);

/* Does not wait: what is running goes on. */
void stream_close(Device *device, Stream *stream);

/* The launch follows what the device's queue holds now. */
Error *stream_launch(Device *device, Stream *stream, void *kernel, Grid grid, void **arguments);

Error *stream_wait(Device *device, Stream *stream);

/* Whether any has work left, closed ones included. If none has, does what was put off. */
bool streams_are_busy(Device *device);

/* Loading code waits for them too, and cannot be put off. This gives them a moment to finish, and
 * then fails where the load would hang. */
Error *streams_allow_load(Device *device);

/* Each of these takes effect once no side stream is busy. */
void streams_release(Device *device, MemoryKind kind, void *address);
void streams_unload(Device *device, void *module);
