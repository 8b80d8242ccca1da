#include "kernels/jit/nvcc_paths.h"

#include <stdio.h>
#include <unistd.h>

#define STAND_IN "gpush-path-"

/* What follows `prefix`, if that is the path of something and is not plain. */
static const char *awkward_path(const char *option, const char *prefix) {
  if (!text_starts_with(option, prefix)) return NULL;
  const char *path = option + strlen(prefix);
  return *path == '/' && !path_is_plain(path) && access(path, F_OK) == 0 ? path : NULL;
}

static Error *make_link(const BuildFolder *build_folder, const char *name, const char *to) {
  Path link;
  TRY(build_folder_path(build_folder, name, &link));
  return symlink(to, link.text) == 0 ? NULL : file_error("make", link.text);
}

/* The link is to the folder, so that the header finds those beside it. */
static Error *link_header(const BuildFolder *build_folder, const char *name, const char *path,
                          Text *words) {
  Path folder;
  const char *slash = strrchr(path, '/');
  TRY(path_format(&folder, "%.*s/", (int)(slash - path), path));
  text_format(words, "--pre-include=%s%s", name, slash);
  return make_link(build_folder, name, folder.text);
}

/* The linker writes these paths into the object, so it must get the real ones: from a file. */
static Error *write_for_linker(const BuildFolder *build_folder, const char *name,
                               const char *word) {
  Text escaped = {0};
  for (; *word; word++) text_format(&escaped, "\\%c", *word);
  Error *error = text_status(&escaped);
  if (!error) error = build_folder_write(build_folder, name, escaped.data, escaped.length);
  text_free(&escaped);
  return error;
}

static Error *add_word(const BuildFolder *build_folder, const char *option, const char *name,
                       Text *words) {
  const char *path = NULL;
  if ((path = awkward_path(option, "-I")) || (path = awkward_path(option, "-L"))) {
    text_format(words, "%.2s%s", option, name);
    return make_link(build_folder, name, path);
  }
  if ((path = awkward_path(option, "--pre-include=")))
    return link_header(build_folder, name, path, words);
  if (awkward_path(option, "-Xlinker=") || awkward_path(option, "-Xlinker=-rpath=")) {
    text_format(words, "-Xlinker=@%s", name);
    return write_for_linker(build_folder, name, option + strlen("-Xlinker="));
  }
  text_add(words, option);
  return NULL;
}

Error *nvcc_add_option(const BuildFolder *build_folder, const char *option, int number,
                       Text *words) {
  char name[32];
  (void)snprintf(name, sizeof name, STAND_IN "%d", number);
  TRY(add_word(build_folder, option, name, words));
  text_append(words, "", 1);
  return text_status(words);
}

static void append_target(const BuildFolder *build_folder, const char *name, int length,
                          Text *restored) {
  Path link, target = {""};
  Error *error = path_format(&link, "%s/%.*s", build_folder->path.text, length, name);
  if (!error && readlink(link.text, target.text, sizeof target.text - 1) > 0)
    text_add(restored, target.text);
  else
    text_append(restored, name, (size_t)length);
  error_free(error);
}

void nvcc_restore_paths(const BuildFolder *build_folder, const char *log, Text *restored) {
  for (const char *name = NULL; (name = strstr(log, STAND_IN));) {
    size_t length = strlen(STAND_IN) + strspn(name + strlen(STAND_IN), "0123456789");
    text_append(restored, log, (size_t)(name - log));
    append_target(build_folder, name, (int)length, restored);
    log = name + length;
  }
  text_add(restored, log);
}
