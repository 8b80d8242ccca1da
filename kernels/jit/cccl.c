#include "kernels/jit/cccl.h"

#include "kernels/jit/identity.h"
#include "kernels/jit/toolkit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The include folders under a CCCL folder, for each layout: first a checkout, then an installation
 * named at three different depths. In each layout, the folder that holds CUB comes first. */
static const char *const layouts[][4] = {
    {"/cub", "/thrust", "/libcudacxx/include"}, {""}, {"/include"}, {"/include/cccl"}};

static const char *const *layout_of(const char *folder) {
  for (int i = 0; i < COUNT_OF(layouts); i++) {
    char header[64];
    (void)snprintf(header, sizeof header, ".%s/cub/version.cuh", layouts[i][0]);
    if (folder_has(folder, header)) return layouts[i];
  }
  return NULL;
}

static Error *no_cccl(const char *folder) {
  return error_new("'%s' is no checkout or installation of CCCL: it has neither "
                   "cub/cub/version.cuh nor cub/version.cuh",
                   folder);
}

Error *cccl_resolve(const char *folder, Path *resolved) {
  if (!realpath(folder, resolved->text))
    return error_new("cannot open the CCCL folder '%s': %s", folder, strerror(errno));
  return layout_of(resolved->text) ? NULL : no_cccl(folder);
}

Error *cccl_options(const char *folder, CcclOptions *options) {
  Path in_toolkit;
  options->count = 0;
  if (!folder && !toolkit_find("include/cccl", &in_toolkit)) return NULL;
  if (!folder) folder = in_toolkit.text;
  const char *const *layout = layout_of(folder);
  if (!layout) return no_cccl(folder);
  for (; *layout; layout++)
    TRY(path_format(&options->options[options->count++], "-I%s%s", folder, *layout));
  return NULL;
}

/* Identifies only the libraries' headers, since a checkout also holds tests, builds and history. */
static Error *identify_libraries(const char *folder, Text *identity) {
  static const char *const libraries[] = {"cub", "thrust", "cuda", "nv"};
  for (int i = 0; i < COUNT_OF(libraries); i++) {
    Path tree;
    TRY(path_format(&tree, "%s/%s", folder, libraries[i]));
    identify_tree(tree.text, identity);
  }
  return NULL;
}

Error *cccl_identify(const char *folder, Text *identity) {
  CcclOptions options;
  TRY(cccl_options(folder, &options));
  for (int i = 0; i < options.count; i++)
    TRY(identify_libraries(options.options[i].text + strlen("-I"), identity));
  return NULL;
}

bool folder_has_cccl(const char *folder) {
  return folder_has(folder, "cub/version.cuh") || folder_has(folder, "thrust/version.h") ||
         folder_has(folder, "cuda/version");
}

Error *cccl_identify_among(const Text *folders, Text *identity) {
  FOR_EACH_STRING(folder, folders) {
    if (folder_has_cccl(folder)) TRY(identify_libraries(folder, identity));
  }
  return NULL;
}
