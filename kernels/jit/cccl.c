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

/* CUDA 13 gives its CCCL a folder of its own. */
static bool find_in_toolkit(Path *folder) {
  return toolkit_find("include/cccl", folder) || toolkit_find_headers("cub/version.cuh", folder);
}

Error *cccl_options(const char *folder, CcclOptions *options) {
  Path in_toolkit;
  options->count = 0;
  if (!folder && !find_in_toolkit(&in_toolkit)) return NULL;
  if (!folder) folder = in_toolkit.text;
  const char *const *layout = layout_of(folder);
  if (!layout) return no_cccl(folder);
  for (; *layout; layout++)
    TRY(path_format(&options->options[options->count++], "-I%s%s", folder, *layout));
  return NULL;
}

/* Returns 0 if the folder's CUB does not say. */
static int read_version(const char *folder) {
  static const char definition[] = "#define CUB_VERSION ";
  Text header = {0};
  error_free(folder_read(folder, "cub/version.cuh", &header));
  const char *found = strstr(text_string(&header), definition);
  int version = found ? (int)strtol(found + strlen(definition), NULL, 10) : 0;
  text_free(&header);
  return version;
}

Error *cccl_describe(const char *folder, Path *cub, int *version) {
  CcclOptions options;
  *version = 0;
  cub->text[0] = '\0';
  TRY(cccl_options(folder, &options));
  if (options.count == 0) return NULL;
  TRY(path_format(cub, "%s", options.options[0].text + strlen("-I")));
  *version = read_version(cub->text);
  return NULL;
}

/* CUB 2 takes many lengths as an int, and lacks some of what gpush calls. */
Error *cccl_check_for_cub(const char *folder) {
  enum { MIN_VERSION = 300000 };
  Path cub;
  int version = 0;
  TRY(cccl_describe(folder, &cub, &version));
  if (cub.text[0] && (version == 0 || version >= MIN_VERSION)) return NULL;
  char has[32] = "none";
  if (version) (void)snprintf(has, sizeof has, "%d.%d", version / 100000, version / 100 % 1000);
  return error_of_kind(ERROR_UNSUPPORTED,
                       "CUB needs CCCL 3.0 or later, and %s has %s; --cccl or impl = \"cub@DIR\" "
                       "can name one, such as a checkout or conda-forge's package cccl",
                       folder ? folder : "the CUDA Toolkit", has);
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
