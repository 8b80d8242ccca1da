/* The host back end: memory comes from malloc, and work is done at once instead of being queued. */
#include "kernels/backend/device.h"

#include "kernels/support/memory_limit.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Host {
  Device device;
  int64_t allocated;
  int64_t cgroup_limit;     /* Kept, since finding it reads several files. */
  int64_t resident_at_open; /* The cgroup counts this too. */
} Host;

/* The limit that leaves the least memory for buffers. */
typedef struct Headroom {
  MemoryLimitKind kind;
  int64_t used, free;
} Headroom;

static void tighten(Headroom *room, MemoryLimitKind kind, int64_t limit, int64_t used) {
  if (limit - used < room->free) *room = (Headroom){kind, used, limit > used ? limit - used : 0};
}

/* The headroom under the limits that malloc does not enforce. Linux overcommits memory, and kills
 * the process when it touches too much. */
static Headroom unenforced_headroom(const Host *host) {
  Headroom room = {LIMIT_PHYSICAL, host->allocated, host->device.info.memory - host->allocated};
  tighten(&room, LIMIT_CGROUP, host->cgroup_limit, host->resident_at_open + host->allocated);
  return room;
}

static Headroom headroom(const Host *host) {
  Headroom room = unenforced_headroom(host);
  for (MemoryLimitKind kind = LIMIT_ADDRESS_SPACE; kind <= LIMIT_DATA; kind++)
    if (memory_limit(kind) != NO_MEMORY_LIMIT)
      tighten(&room, kind, memory_limit(kind), memory_limit_used(kind));
  return room;
}

static Error *host_free_bytes(Device *device, int64_t *bytes) {
  *bytes = headroom((Host *)device).free;
  return NULL;
}

static Error *out_of_memory_error(const Host *host, int64_t bytes) {
  enum { MALLOC_PADDING = 1 << 20 }; /* The most that malloc asks for beyond a block's size. */
  Headroom room = headroom(host);
  if (room.kind != LIMIT_PHYSICAL && bytes > room.free - MALLOC_PADDING)
    return memory_limit_error(room.kind, "memory on the host", bytes, room.used);
  if (bytes > room.free) return device_full_error(&host->device, bytes, room.free);
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of memory on the host: the system refused %lld bytes; other programs "
                       "may hold the memory, or vm.overcommit_memory may forbid it",
                       (long long)bytes);
}

static Error *host_allocate(Device *device, MemoryKind kind, int64_t bytes, void **address) {
  (void)kind;
  Host *host = (Host *)device;
  if (bytes <= unenforced_headroom(host).free) *address = malloc((size_t)bytes);
  if (!*address) return out_of_memory_error(host, bytes);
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
    .copy = host_copy,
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
  *info = (DeviceInfo){.memory = memory_limit(LIMIT_PHYSICAL)};
  read_cpu_name(info->name, sizeof info->name);
}

Error *device_open_host(Device **device) {
  Host *host = calloc(1, sizeof *host);
  if (!host) return error_no_host_memory();
  host->device.backend = &host_backend;
  host->cgroup_limit = memory_limit(LIMIT_CGROUP);
  host->resident_at_open = memory_limit_used(LIMIT_CGROUP);
  device_describe_host(&host->device.info);
  *device = &host->device;
  return NULL;
}
