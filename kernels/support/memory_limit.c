#include "kernels/support/memory_limit.h"

#include "kernels/support/files.h"
#include "kernels/support/integers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* A limit from here on means none. Version 1 of cgroups writes "none" as nearly 2^63. */
#define MAX_REAL_LIMIT (INT64_MAX / 4)

/* The number in a cgroup's file, or MAX_REAL_LIMIT if the file is missing or says "max". */
static int64_t read_limit(const char *folder, const char *name) {
  Path path;
  Text text = {0};
  Error *error = path_format(&path, "%s/%s", folder, name);
  error_free(error ? error : file_read(path.text, &text));
  int64_t bytes = strtoll(text_string(&text), NULL, 10);
  bool is_number = strspn(text_string(&text), "0123456789") > 0;
  text_free(&text);
  return is_number ? min_of(bytes, MAX_REAL_LIMIT) : MAX_REAL_LIMIT;
}

/* The lowest value of a file in the cgroup at `path` and in its ancestors. The walk also serves a
 * container, where only the mount's own folder exists. */
static int64_t lowest_in_ancestors(const char *root, const char *mount, const char *path,
                                   const char *name) {
  Path folder;
  Error *error = path_format(&folder, "%s%s%.*s/", root, mount, (int)strcspn(path, "\n"), path);
  int64_t lowest = MAX_REAL_LIMIT;
  while (!error && strlen(folder.text) > strlen(root) + strlen(mount)) {
    *strrchr(folder.text, '/') = '\0';
    lowest = min_of(lowest, read_limit(folder.text, name));
  }
  error_free(error);
  return lowest;
}

int64_t memory_limit_of_cgroup(const char *membership, const char *root, int64_t machine_swap) {
  Text lines = {0};
  error_free(file_read(membership, &lines));
  const char *v1 = strstr(text_string(&lines), ":memory:/");
  const char *v2 = strstr(text_string(&lines), "0::/");
  int64_t limit = MAX_REAL_LIMIT;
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
  return limit < MAX_REAL_LIMIT ? limit : NO_MEMORY_LIMIT;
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
  return limit.rlim_cur < MAX_REAL_LIMIT ? (int64_t)limit.rlim_cur : NO_MEMORY_LIMIT;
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

int64_t memory_limit_used(MemoryLimitKind kind) {
  Text status = {0};
  error_free(file_read("/proc/self/status", &status));
  const char *line = strstr(text_string(&status), kinds[kind].usage);
  int64_t kib = line ? strtoll(line + strlen(kinds[kind].usage), NULL, 10) : 0;
  text_free(&status);
  return kib * 1024;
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
