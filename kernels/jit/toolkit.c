#include "kernels/jit/toolkit.h"

#include "kernels/jit/identity.h"
#include "kernels/support/process.h"

#include <dlfcn.h>
#include <stdlib.h>

static bool find_under(const char *root, const char *name, Path *path) {
  if (!root || !*root) return false;
  Path joined;
  Error *error = path_format(&joined, "%s/%s", root, name);
  bool found = !error && realpath(joined.text, path->text);
  error_free(error);
  return found;
}

static const char *toolkit_on_path(Path *root) {
  Path nvcc;
  if (!process_find("nvcc", &nvcc) || !realpath(nvcc.text, root->text)) return NULL;
  for (int level = 0; level < 2 && strrchr(root->text, '/'); level++) *strrchr(root->text, '/') = 0;
  return root->text;
}

bool toolkit_find(const char *name, Path *path) {
  Path on_path;
  const char *roots[] = {getenv("CUDA_HOME"),  getenv("CUDA_PATH"), toolkit_on_path(&on_path),
#ifdef GPUSH_CUDA_ROOT
                         GPUSH_CUDA_ROOT,
#endif
                         "/usr/local/cuda-13", "/usr/local/cuda",   "/opt/cuda"};
  for (int i = 0; i < COUNT_OF(roots); i++)
    if (find_under(roots[i], name, path)) return true;
  return false;
}

void *toolkit_open_library(const char *name, Path *path) {
  static const char *const folders[] = {"lib64", "lib", "extras/CUPTI/lib64"};
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  path->text[0] = '\0';
  for (int i = 0; !library && i < COUNT_OF(folders); i++) {
    Path relative;
    error_free(path_format(&relative, "%s/%s", folders[i], name));
    if (toolkit_find(relative.text, path)) library = dlopen(path->text, RTLD_NOW | RTLD_LOCAL);
  }
  return library;
}

void toolkit_identify(const char *name, Text *identity) {
  Path path;
  if (toolkit_find(name, &path)) identify_file(path.text, identity);
}

Error *toolkit_too_old(const char *compiler, int architecture) {
  return error_new("this GPU is sm_%d, which %s cannot compile for; install a newer CUDA Toolkit, "
                   "and point CUDA_HOME and LD_LIBRARY_PATH at it",
                   architecture, compiler);
}
