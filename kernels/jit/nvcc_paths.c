#include "kernels/jit/nvcc_paths.h"

#include <stdio.h>
#include <unistd.h>

#define ALIAS_PREFIX "gpush-path-"

/* If `option` is `prefix` followed by an absolute path that exists and is not plain, returns the
 * path. Otherwise returns NULL. */
static const char *path_needing_alias(const char *option, const char *prefix) {
  if (!text_starts_with(option, prefix)) return NULL;
  const char *path = option + strlen(prefix);
  return *path == '/' && !path_is_plain(path) && access(path, F_OK) == 0 ? path : NULL;
}

static Error *make_link(const BuildFolder *folder, const char *name, const char *to) {
  Path link;
  TRY(build_folder_path(folder, name, &link));
  return symlink(to, link.text) == 0 ? NULL : file_error("make", link.text);
}

/* Links to the header's folder instead of the header, so that its own #includes still work. */
static Error *link_header(const BuildFolder *folder, const char *name, const char *path,
                          Text *words) {
  Path parent;
  const char *slash = strrchr(path, '/');
  TRY(path_format(&parent, "%.*s/", (int)(slash - path), path));
  text_format(words, "--pre-include=%s%s", name, slash);
  return make_link(folder, name, parent.text);
}

/* The linker records paths in the object, so it needs the real path and not a link. It gets the
 * path from a response file (@FILE), in which every character is escaped. */
static Error *write_response_file(const BuildFolder *folder, const char *name, const char *word) {
  Text escaped = {0};
  for (; *word; word++) text_format(&escaped, "\\%c", *word);
  Error *error = text_status(&escaped);
  if (!error) error = build_folder_write(folder, name, escaped.data, escaped.length);
  text_free(&escaped);
  return error;
}

static Error *add_word(const BuildFolder *folder, const char *option, const char *name,
                       Text *words) {
  const char *path = NULL;
  if ((path = path_needing_alias(option, "-I")) || (path = path_needing_alias(option, "-L"))) {
    text_format(words, "%.2s%s", option, name);
    return make_link(folder, name, path);
  }
  if ((path = path_needing_alias(option, "--pre-include=")))
    return link_header(folder, name, path, words);
  if (path_needing_alias(option, "-Xlinker=") || path_needing_alias(option, "-Xlinker=-rpath=")) {
    text_format(words, "-Xlinker=@%s", name);
    return write_response_file(folder, name, option + strlen("-Xlinker="));
  }
  text_add(words, option);
  return NULL;
}

Error *nvcc_add_option(const BuildFolder *folder, const char *option, int number, Text *words) {
  char name[32];
  (void)snprintf(name, sizeof name, ALIAS_PREFIX "%d", number);
  TRY(add_word(folder, option, name, words));
  text_append(words, "", 1);
  return text_status(words);
}

Error *nvcc_add_own_folder(const BuildFolder *folder, const char *option, int number, Text *words) {
  Text word = {0};
  Error *error = nvcc_add_option(folder, option, number, &word);
  const char *path = error ? "" : word.data + strlen("-I");
  text_format(words, "-Xcompiler=-iquote,%s%c", path, '\0');
  text_free(&word);
  return error ? error : text_status(words);
}

/* Appends the path that an alias links to, or the alias itself if it is no link. */
static void append_target(const BuildFolder *folder, const char *name, int length, Text *restored) {
  Path link, target = {""};
  Error *error = path_format(&link, "%s/%.*s", folder->path.text, length, name);
  if (!error && readlink(link.text, target.text, sizeof target.text - 1) > 0)
    text_add(restored, target.text);
  else
    text_append(restored, name, (size_t)length);
  error_free(error);
}

void nvcc_restore_paths(const BuildFolder *folder, const char *log, Text *restored) {
  for (const char *name = NULL; (name = strstr(log, ALIAS_PREFIX));) {
    size_t length = strlen(ALIAS_PREFIX) + strspn(name + strlen(ALIAS_PREFIX), "0123456789");
    text_append(restored, log, (size_t)(name - log));
    append_target(folder, name, (int)length, restored);
    log = name + length;
  }
  text_add(restored, log);
}
