/* The host back end: memory comes from malloc, and work is done at once instead of being queued. */
#include "kernels/backend/device.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Host {
  Device device;
  int64_t allocated;
} Host;

static Error *host_free_bytes(Device *device, int64_t *bytes) {
  *bytes = device->info.memory - ((Host *)device)->allocated;
  return NULL;
}

/* Linux overcommits memory and kills the process later, so the limit is enforced here. */
static Error *host_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address) {
  (void)kind;
  Host *host = (Host *)device;
  if (bytes <= device->info.memory - host->allocated) *address = malloc((size_t)bytes);
  if (!*address) return error_of_kind(ERROR_NO_MEMORY, "out of memory");
  host->allocated += (int64_t)malloc_usable_size(*address);
  return NULL;
}

static void host_release(Device *device, MemoryKind kind, void *address) {
  (void)kind;
  ((Host *)device)->allocated -= (int64_t)malloc_usable_size(address);
  free(address);
}

static Error *host_copy(Device *device, void *to, const void *from, int64_t bytes) {
  (void)device;
  memcpy(to, from, (size_t)bytes);
  return NULL;
}

static Error *host_set_bytes(Device *device, void *to, int value, int64_t bytes) {
  (void)device;
  memset(to, value, (size_t)bytes);
  return NULL;
}

static Error *host_wait(Device *device) {
  (void)device;
  return NULL;
}

static void host_close(Device *device) { free(device); }

static const Backend host_backend = {
    .allocate = host_allocate,
    .release = host_release,
    .free_bytes = host_free_bytes,
    .upload = host_copy,
    .download = host_copy,
    .set_bytes = host_set_bytes,
    .wait = host_wait,
    .close = host_close,
};

static void read_cpu_name(char *name, size_t size) {
  char line[256], model[100] = "";
  FILE *file = fopen("/proc/cpuinfo", "re");
  while (file && fgets(line, sizeof line, file))
    if (sscanf(line, "model name : %99[^\n]", model) == 1) break;
  if (file) (void)fclose(file);
  (void)snprintf(name, size, *model ? "host CPU (%s)" : "host CPU%s", model);
}

void device_describe_host(DeviceInfo *info) {
  *info = (DeviceInfo){.memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
  read_cpu_name(info->name, sizeof info->name);
}

Error *device_open_host(Device **device) {
  Host *host = calloc(1, sizeof *host);
  if (!host) return error_no_host_memory();
  host->device.backend = &host_backend;
  device_describe_host(&host->device.info);
  *device = &host->device;
  return NULL;
}
