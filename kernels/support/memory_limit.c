#include "kernels/support/memory_limit.h"

#include "kernels/support/cgroup.h"
#include "kernels/support/files.h"
#include "kernels/support/integers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static int64_t lowest_in_ancestors(const char *root, const char *mount, const char *path,
                                   const char *name) {
  return cgroup_lowest(root, mount, path, cgroup_number, name);
}

int64_t memory_limit_of_cgroup(const char *membership, const char *root, int64_t machine_swap) {
  Text lines = {0};
  error_free(file_read(membership, &lines));
  const char *v1 = strstr(text_string(&lines), ":memory:/");
  const char *v2 = strstr(text_string(&lines), "0::/");
  int64_t limit = CGROUP_NO_LIMIT;
  if (v1) {
    const char *path = strchr(v1, '/');
    limit =
        min_of(lowest_in_ancestors(root, "/memory", path, "memory.limit_in_bytes") + machine_swap,
               lowest_in_ancestors(root, "/memory", path, "memory.memsw.limit_in_bytes"));
  } else if (v2) {
    const char *path = strchr(v2, '/');
    limit = lowest_in_ancestors(root, "", path, "memory.max") +
            min_of(lowest_in_ancestors(root, "", path, "memory.swap.max"), machine_swap);
  }
  text_free(&lines);
  return limit < CGROUP_NO_LIMIT ? limit : NO_MEMORY_LIMIT;
}

int64_t memory_limit(MemoryLimitKind kind) {
  struct sysinfo machine = {0};
  sysinfo(&machine);
  if (kind == LIMIT_PHYSICAL) return (int64_t)machine.totalram * machine.mem_unit;
  if (kind == LIMIT_CGROUP)
    return memory_limit_of_cgroup("/proc/self/cgroup", "/sys/fs/cgroup",
                                  (int64_t)machine.totalswap * machine.mem_unit);
  struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(kind == LIMIT_DATA ? RLIMIT_DATA : RLIMIT_AS, &limit);
  return limit.rlim_cur < CGROUP_NO_LIMIT ? (int64_t)limit.rlim_cur : NO_MEMORY_LIMIT;
}

static const struct {
  const char *name;
  const char *usage; /* The line of /proc/self/status that has what the limit counts, in KiB. */
} kinds[LIMIT_KIND_COUNT] = {
    [LIMIT_PHYSICAL] = {"the machine's memory", "\nVmRSS:"},
    [LIMIT_CGROUP] = {"the cgroup (container or job)", "\nVmRSS:"},
    [LIMIT_ADDRESS_SPACE] = {"ulimit -v", "\nVmSize:"},
    [LIMIT_DATA] = {"ulimit -d", "\nVmData:"},
};

/* The bytes on a line such as "VmRSS: 12 kB" of a file in /proc. */
static int64_t read_proc_bytes(const char *path, const char *start, int64_t otherwise) {
  Text lines = {0};
  error_free(file_read(path, &lines));
  const char *line = strstr(text_string(&lines), start);
  int64_t bytes = line ? 1024 * strtoll(line + strlen(start), NULL, 10) : otherwise;
  text_free(&lines);
  return bytes;
}

int64_t memory_limit_used(MemoryLimitKind kind) {
  return read_proc_bytes("/proc/self/status", kinds[kind].usage, 0);
}

int64_t memory_available(void) {
  int64_t bytes = read_proc_bytes("/proc/meminfo", "\nMemAvailable:", NO_MEMORY_LIMIT);
  for (MemoryLimitKind kind = LIMIT_CGROUP; kind < LIMIT_KIND_COUNT; kind++) {
    int64_t limit = memory_limit(kind);
    if (limit != NO_MEMORY_LIMIT) bytes = min_of(bytes, limit - memory_limit_used(kind));
  }
  return bytes;
}

MemoryLimitKind memory_limit_lowest(void) {
  MemoryLimitKind lowest = LIMIT_PHYSICAL;
  for (MemoryLimitKind kind = LIMIT_CGROUP; kind < LIMIT_KIND_COUNT; kind++)
    if (memory_limit(kind) < memory_limit(lowest)) lowest = kind;
  return lowest;
}

const char *memory_limit_name(MemoryLimitKind kind) { return kinds[kind].name; }

Error *memory_limit_error(MemoryLimitKind kind, const char *what, int64_t wanted, int64_t used) {
  return error_of_kind(ERROR_NO_MEMORY,
                       "out of %s: %" PRId64 " bytes wanted, but %s limits this process to %" PRId64
                       ", and it uses %" PRId64 "; raise that limit, or use fewer items",
                       what, wanted, kinds[kind].name, memory_limit(kind), used);
}
