#include "kernels/jit/toolkit.h"

#include "kernels/backend/backend.h"
#include "kernels/jit/identity.h"
#include "kernels/support/process.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdlib.h>

#ifdef __aarch64__
#define TARGETS "/targets/sbsa-linux", "/targets/aarch64-linux"
#else
#define TARGETS "/targets/x86_64-linux"
#endif

/* The folders under a toolkit's root that may have a bin, an include or a lib. conda's root has
 * other packages' headers, so the targets come first. Each wheel of CUDA 12 has its own folder. */
static const char *const parts[] = {TARGETS,      "",           "/cuda_nvrtc", "/cuda_runtime",
                                    "/cuda_nvcc", "/cuda_cccl", "/cuda_cupti", "/extras/CUPTI"};

/* Finds the first `folder` of the parts that has `name`, and gives that file's real path. */
static bool find_in_parts(const Path *root, const char *folder, const char *name, Path *parent,
                          Path *file) {
  for (int i = 0; i < COUNT_OF(parts); i++) {
    Path joined;
    Error *error = path_format(parent, "%s%s%s", root->text, parts[i], folder);
    if (!error) error = path_format(&joined, "%s/%s", parent->text, name);
    bool found = !error && realpath(joined.text, file->text);
    error_free(error);
    if (found) return true;
  }
  return false;
}

/* Lists the paths under `folder` that match a pattern. globfree must follow. */
static glob_t matches_under(const char *folder, const char *pattern) {
  Text whole = {0};
  glob_t matches = {0};
  for (; *folder; folder++) text_format(&whole, strchr("\\*?[{", *folder) ? "\\%c" : "%c", *folder);
  text_add(&whole, pattern);
  if (!whole.failed) (void)glob(whole.data, GLOB_BRACE, NULL, &matches);
  text_free(&whole);
  return matches;
}

/* Looks for NVRTC in a folder of libraries. Loading it is slow, so the version is read from the
 * name of the library of builtins that comes with it. */
static void find_nvrtc_in(const char *folder, Toolkit *toolkit) {
  glob_t builtins = matches_under(folder, "/libnvrtc-builtins.so.*.*");
  for (size_t i = 0; i < builtins.gl_pathc; i++) {
    char *rest = strrchr(builtins.gl_pathv[i], '/') + strlen("/libnvrtc-builtins.so.");
    long major = strtol(rest, &rest, 10), minor = strtol(rest + 1, NULL, 10);
    int version = (int)(1000 * (major % 1000) + 10 * (minor % 100));
    Path library, real;
    Error *error = path_format(&library, "%s/libnvrtc.so.%ld", folder, major);
    if (!error && version > toolkit->version && realpath(library.text, real.text)) {
      toolkit->nvrtc = real;
      toolkit->version = version;
    }
    error_free(error);
  }
  globfree(&builtins);
}

static bool has_nvrtc_under(const char *root, Toolkit *toolkit) {
  if (!realpath(root, toolkit->root.text)) return false;
  for (int i = 0; i < 2 * COUNT_OF(parts) && !toolkit->version; i++) {
    Path folder;
    Error *error =
        path_format(&folder, "%s%s/lib%s", toolkit->root.text, parts[i / 2], i % 2 ? "" : "64");
    if (!error) find_nvrtc_in(folder.text, toolkit);
    error_free(error);
  }
  return toolkit->version != 0;
}

#define WHEELS "lib/python3*/site-packages/nvidia"

/* Whether there is a toolkit in this folder, or among the wheels of a Python environment there. */
static bool look_in(const char *folder, const char *place, Toolkit *toolkit) {
  *toolkit = (Toolkit){.place = place};
  if (!folder || !*folder) return false;
  if (has_nvrtc_under(folder, toolkit)) return true;
  glob_t roots = matches_under(folder, "/{cu1[3-9]," WHEELS "/cu1[3-9]," WHEELS "}");
  for (size_t i = 0; i < roots.gl_pathc && !has_nvrtc_under(roots.gl_pathv[i], toolkit);) i++;
  globfree(&roots);
  return toolkit->version ||
         (realpath(folder, toolkit->root.text) && folder_has(folder, "bin/nvcc"));
}

static void cut_from_last(Path *path, const char *text) {
  char *last = NULL;
  for (char *at = path->text; (at = strstr(at, text)); at++) last = at;
  if (last) *last = '\0';
}

/* The toolkit of an NVRTC that the process has loaded, or that is in the loader's folders. */
static bool look_through_loader(Toolkit *toolkit) {
  *toolkit = (Toolkit){.place = "the loader's path"};
  void *library = dlopen("libnvrtc.so.13", RTLD_LAZY | RTLD_LOCAL);
  if (!library) library = dlopen("libnvrtc.so.12", RTLD_LAZY | RTLD_LOCAL);
  struct link_map *map = NULL;
  Path *root = &toolkit->root;
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 || !realpath(map->l_name, root->text))
    return false;
  cut_from_last(root, "/");
  find_nvrtc_in(root->text, toolkit);
  cut_from_last(root, "/lib");
  for (int i = 0; i < COUNT_OF(parts); i++)
    if (*parts[i]) cut_from_last(root, parts[i]);
  return toolkit->version != 0;
}

static const char *folder_of_nvcc_on_path(Path *root) {
  Path nvcc;
  if (!process_find("nvcc", &nvcc) || !realpath(nvcc.text, root->text)) return NULL;
  cut_from_last(root, "/");
  cut_from_last(root, "/");
  return root->text;
}

static Error *check(const Toolkit *toolkit) {
  if (toolkit->version >= MIN_CUDA_VERSION) return NULL;
  if (!toolkit->version)
    return error_new("the CUDA Toolkit in %s (from %s) lacks NVRTC; install its package "
                     "cuda-nvrtc, or set CUDA_HOME to another",
                     toolkit->root.text, toolkit->place);
  return error_new("the CUDA Toolkit in %s (from %s) is %d.%d, and gpush needs %d.%d or later; "
                   "install one, and set CUDA_HOME to it",
                   toolkit->root.text, toolkit->place, CUDA_VERSION_PARTS(toolkit->version),
                   CUDA_VERSION_PARTS(MIN_CUDA_VERSION));
}

/* A Python or conda environment comes last, since one with a whole toolkit has its nvcc on PATH.
 * If no toolkit is usable, the error is about the first that has an NVRTC. */
static Error *search(Toolkit *toolkit) {
  Path on_path;
  const char *const places[][2] = {{folder_of_nvcc_on_path(&on_path), "the nvcc on PATH"},
#ifdef GPUSH_CUDA_ROOT
                                   {GPUSH_CUDA_ROOT, "gpush's build"},
#endif
                                   {"/usr/local/cuda-13", "the usual places"},
                                   {"/usr/local/cuda", "the usual places"},
                                   {"/opt/cuda", "the usual places"},
                                   {getenv("VIRTUAL_ENV"), "VIRTUAL_ENV"},
                                   {getenv("CONDA_PREFIX"), "CONDA_PREFIX"}};
  Error *first = NULL;
  for (int i = 0; i <= COUNT_OF(places); i++) {
    bool found = i < COUNT_OF(places) ? look_in(places[i][0], places[i][1], toolkit)
                                      : look_through_loader(toolkit);
    if (found && toolkit->version >= MIN_CUDA_VERSION) {
      error_free(first);
      return NULL;
    }
    if (found && toolkit->version && !first) first = check(toolkit);
  }
  return first ? first
               : error_new("no CUDA Toolkit with NVRTC was found; install version %d.%d or later, "
                           "or set CUDA_HOME to one",
                           CUDA_VERSION_PARTS(MIN_CUDA_VERSION));
}

Error *toolkit_choose(Toolkit *toolkit) {
  bool is_named = look_in(getenv("CUDA_HOME"), "CUDA_HOME", toolkit) ||
                  look_in(getenv("CUDA_PATH"), "CUDA_PATH", toolkit);
  return is_named ? check(toolkit) : search(toolkit);
}

static bool is_chosen(Toolkit *toolkit) {
  Error *error = toolkit_choose(toolkit);
  bool is_usable = !error;
  error_free(error);
  return is_usable;
}

bool toolkit_find(const char *name, Path *path) {
  Toolkit toolkit;
  Path parent;
  return is_chosen(&toolkit) && find_in_parts(&toolkit.root, "", name, &parent, path);
}

bool toolkit_find_headers(const char *header, Path *folder) {
  Toolkit toolkit;
  Path parent, file;
  return is_chosen(&toolkit) && find_in_parts(&toolkit.root, "/include", header, &parent, &file) &&
         realpath(parent.text, folder->text);
}

bool toolkit_find_libraries(Path *folder) {
  Toolkit toolkit;
  if (!is_chosen(&toolkit)) return false;
  *folder = toolkit.nvrtc;
  cut_from_last(folder, "/");
  return true;
}

void *toolkit_open_library(const char *name) {
  Toolkit toolkit;
  Path parent, file;
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
  if (library) return library;
  bool found =
      is_chosen(&toolkit) && (find_in_parts(&toolkit.root, "/lib64", name, &parent, &file) ||
                              find_in_parts(&toolkit.root, "/lib", name, &parent, &file));
  return dlopen(found ? file.text : name, RTLD_NOW | RTLD_LOCAL);
}

void toolkit_identify(const char *name, Text *identity) {
  Path path;
  if (toolkit_find(name, &path)) identify_file(path.text, identity);
}

/* gpush loads only CUBINs, which need a driver of the toolkit's major version or later. */
Error *toolkit_check_driver(int driver_cuda) {
  Toolkit toolkit;
  if (!is_chosen(&toolkit) || toolkit.version / 1000 <= driver_cuda / 1000) return NULL;
  return error_new("the NVIDIA driver is for CUDA %d.%d, and cannot run code from the CUDA Toolkit "
                   "%d.%d in %s; set CUDA_HOME to a toolkit of CUDA %d, or update the driver",
                   CUDA_VERSION_PARTS(driver_cuda), CUDA_VERSION_PARTS(toolkit.version),
                   toolkit.root.text, driver_cuda / 1000);
}

Error *toolkit_too_old(const char *compiler, int architecture) {
  return error_new("this GPU is sm_%d, which %s cannot compile for; install a newer CUDA Toolkit, "
                   "and set CUDA_HOME to it",
                   architecture, compiler);
}
