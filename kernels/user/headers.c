#include "kernels/user/headers.h"

#include "kernels/jit/command.h"
#include "kernels/jit/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Search {
  const Text *folders;
  Text *identity;
  Text seen;         /* Real paths, each between two newlines. */
  bool is_uncertain; /* A macro names a header. */
} Search;

static Error *scan(Search *search, const char *text, const char *home);

static bool is_new(Search *search, const char *path) {
  size_t before = search->seen.length;
  text_format(&search->seen, "\n%s\n", path);
  const char *all = text_string(&search->seen);
  return !search->seen.failed && strstr(all, all + before) == all + before;
}

static Error *scan_file(Search *search, char *path) {
  Text text = {0};
  Error *error = file_read(path, &text);
  Digest digest = digest_of(text_string(&text), text.length);
  text_add(search->identity, path);
  text_append(search->identity, &digest, sizeof digest);
  *strrchr(path, '/') = '\0';
  if (!error) error = scan(search, text_string(&text), path);
  text_free(&text);
  return error;
}

/* On the heap, since headers can nest deeply and a path is large. */
static Error *visit(Search *search, const char *folder, const char *name, int length) {
  char *joined = NULL;
  if (asprintf(&joined, "%s/%.*s", folder, length, name) < 0) return error_no_host_memory();
  char *path = realpath(joined, NULL);
  struct stat status;
  bool is_file = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
  Error *error = is_file && is_new(search, path) ? scan_file(search, path) : NULL;
  free(path);
  free(joined);
  return error;
}

static Error *follow(Search *search, const char *operand, const char *home) {
  if (*operand != '"' && *operand != '<') {
    search->is_uncertain = true;
    return NULL;
  }
  const char *name = operand + 1;
  int length = (int)strcspn(name, "\">\n");
  if (*name == '/') return visit(search, "", name, length);
  if (home && *operand == '"') TRY(visit(search, home, name, length));
  FOR_EACH_STRING(folder, search->folders) TRY(visit(search, folder, name, length));
  return NULL;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

static Error *scan(Search *search, const char *text, const char *home) {
  static const char directive[] = "include";
  for (const char *mark = strchr(text, '#'); mark; mark = strchr(mark + 1, '#')) {
    const char *word = skip_blanks(mark + 1);
    if (strncmp(word, directive, strlen(directive)) == 0)
      TRY(follow(search, skip_blanks(word + strlen(directive)), home));
  }
  return NULL;
}

Error *headers_identify(const char *source, const Text *folders, Text *identity) {
  Search search = {.folders = folders, .identity = identity};
  Error *error = scan(&search, source, NULL);
  identity->failed |= search.seen.failed;
  text_free(&search.seen);
  if (search.is_uncertain)
    FOR_EACH_STRING(folder, folders) compiler_identify_tree(folder, identity);
  return error;
}
