/* Reads the limits of a control group, of either version. */
#pragma once

#include <stdint.h>

/* A limit of this or more means that there is none. Version 1 writes "none" as nearly 2^63. */
#define CGROUP_NO_LIMIT (INT64_MAX / 4)

/* Reads a limit from the files of one cgroup's folder. */
typedef int64_t CgroupReader(const char *folder, const char *name);

/* The number at the start of a file, or CGROUP_NO_LIMIT if there is none, as in "max" or "-1". */
CgroupReader cgroup_number;

/* The lowest limit of the cgroup at `path` and its ancestors. `root` is a folder like
 * /sys/fs/cgroup, and `mount` is "" or a controller's folder in it. `path` may end in a newline. */
int64_t cgroup_lowest(const char *root, const char *mount, const char *path, CgroupReader *read,
                      const char *name);
