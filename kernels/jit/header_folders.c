#include "kernels/jit/header_folders.h"

#include <stdlib.h>

/* Skips relative folders. They match nothing, since each compiler runs in a new build folder. */
static void add_folders(const char *list, Text *folders) {
  while (list && *list) {
    size_t length = strcspn(list, ":");
    if (*list == '/') text_format(folders, "%.*s%c", (int)length, list, '\0');
    list += length + (list[length] == ':');
  }
}

void header_folders_in_options(const char *options, Text *folders) {
  while (options && (options = strstr(options, "-I"))) {
    options += strlen("-I");
    options += strspn(options, " =\"");
    if (*options == '/')
      text_format(folders, "%.*s%c", (int)strcspn(options, ", \""), options, '\0');
  }
}

void header_folders_in_variables(Text *folders) {
  add_folders(getenv("CPATH"), folders);
  add_folders(getenv("CPLUS_INCLUDE_PATH"), folders);
  header_folders_in_options(getenv("NVCC_PREPEND_FLAGS"), folders);
  header_folders_in_options(getenv("NVCC_APPEND_FLAGS"), folders);
}
