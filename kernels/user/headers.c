#include "kernels/user/headers.h"

#include "kernels/jit/cccl.h"
#include "kernels/jit/identity.h"
#include "kernels/support/digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Search {
  const Text *folders;
  Text *identity;
  Text seen;         /* Paths, each between two newlines. */
  bool is_uncertain; /* A macro names a header. */
  bool follows_definitions;
} Search;

static Error *scan(Search *search, const char *text, const char *home);

static bool is_new(Search *search, const char *home, const char *name) {
  size_t before = search->seen.length;
  text_format(&search->seen, "\n%s/%s\n", home, name);
  const char *all = text_string(&search->seen);
  return !search->seen.failed && strstr(all, all + before) == all + before;
}

/* The contents count as well as the times, which two quick edits can share. */
static Error *scan_file(Search *search, const char *path, const char *home) {
  Text text = {0};
  identify_file(path, search->identity);
  Error *error = file_read(path, &text);
  Digest digest = digest_of(text_string(&text), text.length);
  text_append(search->identity, &digest, sizeof digest);
  if (!error) error = scan(search, text_string(&text), home);
  text_free(&text);
  return error;
}

/* A header that is a link finds its own headers beside the link, not beside its target. */
static Error *visit_path(Search *search, char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
  char *slash = strrchr(path, '/');
  *slash = '\0';
  char *home = realpath(*path ? path : "/", NULL);
  *slash = '/';
  if (!home) return file_error("read", path);
  Error *error = is_new(search, home, slash + 1) ? scan_file(search, path, home) : NULL;
  free(home);
  return error;
}

/* On the heap, since headers can nest deeply and a path is large. */
static Error *visit(Search *search, const char *folder, const char *name, int length) {
  char *path = NULL;
  if (asprintf(&path, "%s/%.*s", folder, length, name) < 0) return error_no_host_memory();
  Error *error = visit_path(search, path);
  free(path);
  return error;
}

static Error *follow(Search *search, const char *operand, const char *home) {
  if (*operand != '"' && *operand != '<') {
    search->is_uncertain = true;
    return NULL;
  }
  const char *name = operand + 1;
  int length = (int)strcspn(name, *operand == '"' ? "\"\n" : ">\n");
  if (*name == '/') return visit(search, "", name, length);
  if (home && *operand == '"') TRY(visit(search, home, name, length));
  FOR_EACH_STRING(folder, search->folders) TRY(visit(search, folder, name, length));
  return NULL;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

/* The rest of the line may have the name of a header anywhere. */
static Error *follow_any(Search *search, const char *line, const char *home) {
  for (; *line && *line != '\n'; line++)
    if (*line == '"' || *line == '<') TRY(follow(search, line, home));
  return NULL;
}

static Error *scan(Search *search, const char *text, const char *home) {
  static const char directive[] = "include", test[] = "__has_include";
  for (const char *mark = strchr(text, '#'); mark; mark = strchr(mark + 1, '#')) {
    const char *word = skip_blanks(mark + 1);
    if (text_starts_with(word, directive))
      TRY(follow(search, skip_blanks(word + strlen(directive)), home));
    if (search->follows_definitions && text_starts_with(word, "define"))
      TRY(follow_any(search, word, home));
  }
  for (const char *word = strstr(text, test); word; word = strstr(word + 1, test))
    TRY(follow_any(search, word, home));
  return NULL;
}

/* Stands for the command line, as if its options were directives. */
static Error *scan_options(Search *search, const Text *options) {
  static const char first[] = "--pre-include=/";
  FOR_EACH_STRING(option, options) {
    if (text_starts_with(option, first))
      TRY(visit(search, "", option + strlen(first), (int)strlen(option + strlen(first))));
    if (search->follows_definitions) TRY(follow_any(search, option, NULL));
  }
  return NULL;
}

static Error *search_all(Search *search, const char *source, const Text *options) {
  Error *error = scan_options(search, options);
  if (!error) error = scan(search, source, NULL);
  search->identity->failed |= search->seen.failed;
  text_free(&search->seen);
  return error;
}

Error *headers_identify(const char *source, const Text *options, const Text *folders,
                        Text *identity) {
  Search search = {.folders = folders, .identity = identity};
  TRY(cccl_identify_among(folders, identity));
  TRY(search_all(&search, source, options));
  if (!search.is_uncertain) return NULL;
  FOR_EACH_STRING(folder, folders) identify_tree(folder, identity);
  search.follows_definitions = true;
  return search_all(&search, source, options);
}
