#include "kernels/support/cores.h"

#include "kernels/support/cgroup.h"
#include "kernels/support/files.h"
#include "kernels/support/integers.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t cores_of_quota(int64_t quota, int64_t period) {
  return quota < CGROUP_NO_LIMIT && period > 0 ? divide_up(quota, period) : CGROUP_NO_LIMIT;
}

static int64_t read_version_1(const char *folder, const char *name) {
  return cores_of_quota(cgroup_number(folder, name), cgroup_number(folder, "cpu.cfs_period_us"));
}

/* The file holds the quota and then the period. */
static int64_t read_version_2(const char *folder, const char *name) {
  Text text = {0};
  error_free(folder_read(folder, name, &text));
  int64_t period = strtoll(strchrnul(text_string(&text), ' '), NULL, 10);
  text_free(&text);
  return cores_of_quota(cgroup_number(folder, name), period);
}

int64_t cores_of_cgroup(const char *membership, const char *root) {
  Text lines = {0};
  error_free(file_read(membership, &lines));
  const char *v1 = strstr(text_string(&lines), ":cpu,cpuacct:/");
  if (!v1) v1 = strstr(text_string(&lines), ":cpu:/");
  const char *v2 = strstr(text_string(&lines), "0::/");
  int64_t cores = CGROUP_NO_LIMIT;
  if (v1)
    cores = cgroup_lowest(root, "/cpu", strchr(v1, '/'), read_version_1, "cpu.cfs_quota_us");
  else if (v2)
    cores = cgroup_lowest(root, "", strchr(v2, '/'), read_version_2, "cpu.max");
  text_free(&lines);
  return cores;
}

/* One cpu_set_t is too small for a machine that could have over 1024 cores. */
int cores_available(void) {
  cpu_set_t sets[8];
  int64_t cores = sched_getaffinity(0, sizeof sets, sets) == 0 ? CPU_COUNT_S(sizeof sets, sets)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
  return (int)max_of(min_of(cores, cores_of_cgroup("/proc/self/cgroup", "/sys/fs/cgroup")), 1);
}
