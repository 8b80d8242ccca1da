/* The host cannot read or write a GPU's memory. So the start of each allocation is poisoned for
 * AddressSanitizer, except while the shim runs a kernel, a copy or a memset. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void seal_add(void *memory, size_t bytes);
void seal_remove(void *memory);
bool seal_is_device_memory(const void *address);

void seal_open_all(void);
void seal_close_all(void);
