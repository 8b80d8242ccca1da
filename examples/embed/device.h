/* The program's own device memory: CUDA's, or plain memory on the host back end.
 * A failure ends the program. */
#pragma once

#include <stddef.h>

typedef struct Device {
  int gpu; /* -1 on the host back end. */
  void *stream;
} Device;

void *device_allocate(Device device, size_t bytes);
void device_free(Device device, void *memory);

/* Copies to or from the device, after the stream's earlier work. Returns when the copy is done. */
void device_copy(Device device, void *to, const void *from, size_t bytes);
