/* Side streams: CUDA streams for users' kernels that run beside the device's queue. Such a kernel
 * may be persistent, running until the host tells it to stop.
 *
 * The driver waits for every running kernel before it frees memory outside a pool or unloads code,
 * and with a persistent kernel that wait never ends. So these releases are deferred while any side
 * stream is busy. */
#pragma once

#include "kernels/backend/backend.h"

Error *stream_open(Device *device, Stream **stream);

/* Does not wait: running kernels go on, and the stream is destroyed after they end. */
void stream_close(Device *device, Stream *stream);

/* The kernel starts after the work that is on the device's queue now. */
Error *stream_launch(Device *device, Stream *stream, void *kernel, Grid grid, void **arguments);

Error *stream_wait(Device *device, Stream *stream);

/* Whether any side stream, open or closed, has work left. If none has, this also does the deferred
 * releases. */
bool streams_are_busy(Device *device);

/* Waits up to `limit` seconds for all work on other streams, side streams or not. Returns whether
 * that work has ended. */
bool streams_settle(Device *device, double limit);

/* Call this before loading code, which also waits for every running kernel and cannot be deferred.
 * Gives busy side streams two seconds to finish, and then returns an error, since the load could
 * hang. */
Error *streams_allow_load(Device *device);

/* These release memory or unload a module, now if no side stream is busy, and otherwise later. */
void streams_release(Device *device, MemoryKind kind, void *address);
void streams_unload(Device *device, void *module);
