/* The limits that the system puts on this process's use of the CPU. */
#pragma once

#include <stdint.h>

/* How many cores the process can keep busy: those of its affinity, within its cgroup's quota. */
int cores_available(void);

/* The quota of a cgroup of either version, in cores, rounded up; or CGROUP_NO_LIMIT. `membership`
 * is the path of a file like /proc/self/cgroup, and `root` that of a folder like /sys/fs/cgroup. */
int64_t cores_of_cgroup(const char *membership, const char *root);
