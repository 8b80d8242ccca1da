/* The limits that the system puts on this process's memory. */
#pragma once

#include "kernels/support/error.h"

#include <stdint.h>

typedef enum MemoryLimitKind {
  LIMIT_PHYSICAL,
  LIMIT_CGROUP,        /* Containers and Slurm set one. Beyond it, the process is killed. */
  LIMIT_ADDRESS_SPACE, /* ulimit -v */
  LIMIT_DATA,          /* ulimit -d */
  LIMIT_KIND_COUNT,
} MemoryLimitKind;

#define NO_MEMORY_LIMIT INT64_MAX

/* In bytes, or NO_MEMORY_LIMIT. */
int64_t memory_limit(MemoryLimitKind kind);

/* How many of the bytes that a limit counts this process uses now. */
int64_t memory_limit_used(MemoryLimitKind kind);

/* How many more bytes the machine has now, and all limits allow. */
int64_t memory_available(void);

MemoryLimitKind memory_limit_lowest(void);

/* The subject of a sentence about the limit, such as "ulimit -v". */
const char *memory_limit_name(MemoryLimitKind kind);

/* The ERROR_NO_MEMORY for an allocation that a limit forbids. `what` follows "out of". */
Error *memory_limit_error(MemoryLimitKind kind, const char *what, int64_t wanted, int64_t used);

/* The limit of a cgroup of either version, with the swap that it may use. `membership` is the path
 * of a file like /proc/self/cgroup, and `root` that of a folder like /sys/fs/cgroup. */
int64_t memory_limit_of_cgroup(const char *membership, const char *root, int64_t machine_swap);
