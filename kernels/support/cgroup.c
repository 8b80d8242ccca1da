#include "kernels/support/cgroup.h"

#include "kernels/support/files.h"
#include "kernels/support/integers.h"

#include <stdlib.h>

int64_t cgroup_number(const char *folder, const char *name) {
  Text text = {0};
  error_free(folder_read(folder, name, &text));
  int64_t number = strtoll(text_string(&text), NULL, 10);
  bool is_number = strspn(text_string(&text), "0123456789") > 0;
  text_free(&text);
  return is_number ? min_of(number, CGROUP_NO_LIMIT) : CGROUP_NO_LIMIT;
}

/* Missing folders set no limit. In a container, only the mount's own folder exists. */
int64_t cgroup_lowest(const char *root, const char *mount, const char *path, CgroupReader *read,
                      const char *name) {
  Path folder;
  Error *error = path_format(&folder, "%s%s%.*s/", root, mount, (int)strcspn(path, "\n"), path);
  int64_t lowest = CGROUP_NO_LIMIT;
  while (!error && strlen(folder.text) > strlen(root) + strlen(mount)) {
    *strrchr(folder.text, '/') = '\0';
    lowest = min_of(lowest, read(folder.text, name));
  }
  error_free(error);
  return lowest;
}
