#include "kernels/user/headers.h"

#include "kernels/jit/cccl.h"
#include "kernels/jit/identity.h"
#include "kernels/support/digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct Search {
  const Text *folders;
  Headers *headers;
  Text *identity;
  Text seen;                /* Paths, each between two newlines. */
  bool has_macro_include;   /* Whether an #include names its header through a macro. */
  bool follows_definitions; /* In a second search, any name in a #define may be a header. */
  bool is_in_library;       /* Whether the file being scanned is the toolkit's or CCCL's. */
  int files_found;
} Search;

static Error *scan(Search *search, const char *text, const char *own_folder);

/* Whether the header has not been seen before. It then counts as seen. */
static bool is_new(Search *search, const char *own_folder, const char *name) {
  size_t before = search->seen.length;
  text_format(&search->seen, "\n%s/%s\n", own_folder, name);
  const char *all = text_string(&search->seen);
  return !search->seen.failed && strstr(all, all + before) == all + before;
}

/* Identifies a file by its contents as well as its times, since two quick edits can have the same
 * times. */
static Error *scan_file(Search *search, const char *path, const char *own_folder) {
  Text text = {0};
  identify_file(path, search->identity);
  Error *error = file_read(path, &text);
  Digest digest = digest_of(text_string(&text), text.length);
  text_append(search->identity, &digest, sizeof digest);
  if (!error) error = scan(search, text_string(&text), own_folder);
  text_free(&text);
  return error;
}

/* Scans the file if it exists and is new. For a symbolic link, the compiler looks for nested
 * headers beside the link, not beside its target. */
static Error *visit_path(Search *search, char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
  search->files_found += !search->is_in_library;
  char *slash = strrchr(path, '/');
  *slash = '\0';
  char *own_folder = realpath(*path ? path : "/", NULL);
  *slash = '/';
  if (!own_folder) return file_error("read", path);
  Error *error = is_new(search, own_folder, slash + 1) ? scan_file(search, path, own_folder) : NULL;
  free(own_folder);
  return error;
}

/* The path is on the heap, since it is large and headers can nest deeply. */
static Error *visit(Search *search, const char *folder, const char *name, int length) {
  char *path = NULL;
  if (asprintf(&path, "%s/%.*s", folder, length, name) < 0) return error_no_host_memory();
  Error *error = visit_path(search, path);
  free(path);
  return error;
}

/* A user may name the toolkit's folder, or CCCL's, among their own. */
static Error *visit_folder(Search *search, const char *folder, const char *name, int length) {
  bool was_in_library = search->is_in_library;
  search->is_in_library |= folder_has_cccl(folder) || folder_has(folder, "cuda_runtime.h");
  Error *error = visit(search, folder, name, length);
  search->is_in_library = was_in_library;
  return error;
}

static Error *follow(Search *search, const char *operand, const char *own_folder) {
  if (*operand != '"' && *operand != '<') {
    search->has_macro_include = true;
    return NULL;
  }
  const char *name = operand + 1;
  int length = (int)strcspn(name, *operand == '"' ? "\"\n" : ">\n");
  if (*name == '/') return visit(search, "", name, length);
  if (own_folder && *operand == '"') TRY(visit(search, own_folder, name, length));
  FOR_EACH_STRING(folder, search->folders) TRY(visit_folder(search, folder, name, length));
  return NULL;
}

/* A wrapper would make such a header seem to exist, even if the C++ library is too old for it. */
static bool is_optional_standard_header(const Search *search, const char *name) {
  char test[192];
  (void)snprintf(test, sizeof test, "__has_include(<%s>)", name);
  return !strpbrk(name, "./") && strstr(text_string(&search->headers->code), test);
}

/* Only a header with a plain name can get a wrapper. */
static Error *follow_include(Search *search, const char *operand, const char *own_folder) {
  int found_before = search->files_found;
  TRY(follow(search, operand, own_folder));
  char name[128];
  bool is_foreign = search->files_found == found_before && !search->is_in_library &&
                    sscanf(operand, "%*1[<\"]%127[A-Za-z0-9_+./-]", name) == 1 &&
                    strchr(">\"", operand[1 + strlen(name)]) && !strchr("./", *name) &&
                    !strstr(name, "..") && !is_optional_standard_header(search, name);
  if (is_foreign && !text_list_has(&search->headers->foreign, name))
    text_add_item(&search->headers->foreign, name);
  return NULL;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

/* Follows everything in quotes or angle brackets in the rest of the line, as if it named a
 * header. */
static Error *follow_all_names(Search *search, const char *line, const char *own_folder) {
  for (; *line && *line != '\n'; line++)
    if (*line == '"' || *line == '<') TRY(follow(search, line, own_folder));
  return NULL;
}

static Error *scan(Search *search, const char *text, const char *own_folder) {
  static const char directive[] = "include", test[] = "__has_include";
  if (!search->is_in_library && !search->follows_definitions)
    text_format(&search->headers->code, "%s\n", text);
  for (const char *mark = strchr(text, '#'); mark; mark = strchr(mark + 1, '#')) {
    const char *word = skip_blanks(mark + 1);
    if (text_starts_with(word, directive))
      TRY(follow_include(search, skip_blanks(word + strlen(directive)), own_folder));
    if (search->follows_definitions && text_starts_with(word, "define"))
      TRY(follow_all_names(search, word, own_folder));
  }
  for (const char *word = strstr(text, test); word; word = strstr(word + 1, test))
    TRY(follow_all_names(search, word, own_folder));
  return NULL;
}

/* Follows the headers that the command line's options name. */
static Error *scan_options(Search *search, const Text *options) {
  static const char first[] = "--pre-include=/";
  FOR_EACH_STRING(option, options) {
    if (text_starts_with(option, first))
      TRY(visit(search, "", option + strlen(first), (int)strlen(option + strlen(first))));
    if (search->follows_definitions) TRY(follow_all_names(search, option, NULL));
  }
  return NULL;
}

static Error *search_all(Search *search, const char *source, const Text *options) {
  Error *error = scan_options(search, options);
  if (!error) error = scan(search, source, NULL);
  search->identity->failed |=
      search->seen.failed || search->headers->code.failed || search->headers->foreign.failed;
  text_free(&search->seen);
  return error;
}

Error *headers_find(const char *source, const Text *options, const Text *folders, Headers *headers,
                    Text *identity) {
  Search search = {.folders = folders, .headers = headers, .identity = identity};
  TRY(cccl_identify_among(folders, identity));
  TRY(search_all(&search, source, options));
  if (!search.has_macro_include) return NULL;
  FOR_EACH_STRING(folder, folders) identify_tree(folder, identity);
  search.follows_definitions = true;
  return search_all(&search, source, options);
}

void headers_free(Headers *headers) {
  text_free(&headers->code);
  text_free(&headers->foreign);
}
