#include "kernels/user/recipe.h"

#include "kernels/jit/binary_tools.h"
#include "kernels/jit/command.h"
#include "kernels/jit/toolkit.h"
#include "kernels/user/declared.h"
#include "kernels/user/tokens.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static Error *add_word(Recipe *recipe, const char *prefix, const char *rest) {
  if (++recipe->option_count > COMMAND_MAX_USER_WORDS)
    return error_new("a build takes at most %d options, folders and libraries",
                     COMMAND_MAX_USER_WORDS);
  text_add(&recipe->options, prefix);
  text_add_item(&recipe->options, rest);
  return text_status(&recipe->options);
}

/* Makes a path absolute, since nvcc runs in a folder of its own. */
static Error *resolve(const char *path, bool is_folder, Path *real) {
  const char *what = is_folder ? "folder" : "file";
  struct stat status;
  if (!realpath(path, real->text) || stat(real->text, &status) != 0)
    return error_new("cannot open the %s '%s': %s", what, path, strerror(errno));
  return S_ISDIR(status.st_mode) == is_folder ? NULL : error_new("'%s' is no %s", path, what);
}

Error *recipe_define(Recipe *recipe, const char *name, const char *value) {
  static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  size_t length = strspn(name, letters);
  bool is_name = length > 0 && *name > '9' && (!name[length] || name[length] == '(');
  if (!is_name) return error_new("a key of defines must be a macro's name, got '%s'", name);
  if (strchr(name, '\n') || strchr(value, '\n'))
    return error_new("defines.%s must be one line, got several", name);
  /* Both compilers define assert before they read the source. */
  if (strcmp(name, "NDEBUG") == 0) TRY(add_word(recipe, "-D", name));
  text_format(&recipe->text, "#undef %.*s\n#line 1 \"defines\"\n#define %s %s\n\n", (int)length,
              name, name, value);
  text_format(&recipe->macros, "%s %s%c", name, value, '\0');
  return text_status(&recipe->text);
}

/* Adds a #line directive, so that the compiler's log shows the user's file name and line
 * numbers. */
static void start_file(Text *text, const char *name) {
  text_add(text, "#line 1 \"");
  for (; *name; name++) text_append(text, strchr("\"\\\n", *name) ? "_" : name, 1);
  text_add(text, "\"\n");
}

/* Drops a byte order mark: compilers accept one only at the very start, where gpush's own text
 * is. */
static Error *add_source(Recipe *recipe, const char *name, const char *source) {
  static const char mark[] = "\xEF\xBB\xBF";
  start_file(&recipe->text, name);
  text_add(&recipe->text, source + (text_starts_with(source, mark) ? strlen(mark) : 0));
  return text_status(&recipe->text);
}

static bool has_quoted_include(const char *source) {
  for (const char *at = source; (at = strstr(at, "include"));) {
    at += strlen("include");
    if (at[strspn(at, " \t")] == '"') return true;
  }
  return false;
}

static Error *add_own_folder(Recipe *recipe, const char *folder) {
  size_t start = recipe->options.length;
  TRY(recipe_add_include(recipe, folder));
  text_add(&recipe->own_folder, recipe->options.data + start);
  return text_status(&recipe->own_folder);
}

/* The current folder is searched only if the source needs it. Otherwise the cache key would depend
 * on where the script is run. */
Error *recipe_set_text(Recipe *recipe, const char *source) {
  TRY(add_source(recipe, "source", source));
  return has_quoted_include(source) ? add_own_folder(recipe, ".") : NULL;
}

static Error *set_source_file(Recipe *recipe, Path real, const Text *source) {
  if (strlen(text_string(source)) != source->length)
    return error_new("%s must be source text, and it holds a zero byte", recipe_origin(recipe));
  TRY(add_source(recipe, real.text, text_string(source)));
  strrchr(real.text, '/')[1] = '\0';
  return add_own_folder(recipe, real.text);
}

static bool is_prebuilt(const char *path, const Text *bytes) {
  const char *dot = strrchr(path, '.'), *start = text_string(bytes);
  if (dot && (!strcmp(dot, ".ptx") || !strcmp(dot, ".cubin") || !strcmp(dot, ".fatbin")))
    return true;
  return text_starts_with(start, ELFMAG) || is_fatbin(bytes) || text_is_ptx(start);
}

static Error *read_metadata(Recipe *recipe, const char *path) {
  Path beside;
  const char *dot = strrchr(strrchr(path, '/'), '.');
  TRY(path_format(&beside, "%.*s.json", (int)(dot ? (size_t)(dot - path) : strlen(path)), path));
  error_free(file_read(beside.text, &recipe->metadata));
  return text_status(&recipe->metadata);
}

/* A device such as /dev/zero could be read until memory ran out. */
static bool is_device(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode));
}

Error *recipe_set_file(Recipe *recipe, const char *path) {
  Path real;
  TRY(resolve(path, false, &real));
  if (is_device(real.text)) return error_new("'%s' is a device, not a file", path);
  text_format(&recipe->file, "'%s'", path);
  TRY(file_read(real.text, &recipe->binary));
  recipe->is_prebuilt = recipe->target == TARGET_DEVICE && is_prebuilt(path, &recipe->binary);
  if (recipe->is_prebuilt) return read_metadata(recipe, real.text);
  Error *error = set_source_file(recipe, real, &recipe->binary);
  text_free(&recipe->binary);
  return error;
}

const char *recipe_origin(const Recipe *recipe) {
  return recipe->file.length ? text_string(&recipe->file) : "the source";
}

void recipe_leave_unnamed(Recipe *recipe) {
  recipe->is_unnamed = true;
  text_add(&recipe->name, recipe_origin(recipe));
}

static Error *replace(Text *text, const Text *with) {
  Text copy = {0};
  text_join(&copy, with);
  TRY(text_status(&copy));
  text_free(text);
  *text = copy;
  return NULL;
}

Error *recipe_keep_results(Recipe *recipe, const GpuCode *code) {
  TRY(replace(&recipe->log, &code->log));
  return recipe->is_unnamed ? replace(&recipe->name, &code->name) : NULL;
}

Error *recipe_add_include(Recipe *recipe, const char *folder) {
  Path real;
  TRY(resolve(folder, true, &real));
  text_add_item(&recipe->folders, real.text);
  return add_word(recipe, "-I", real.text);
}

static Error *add_library_folder(Recipe *recipe, const char *folder) {
  Path real;
  TRY(resolve(folder, true, &real));
  TRY(add_word(recipe, "-L", real.text));
  return add_word(recipe, "-Xlinker=-rpath=", real.text);
}

static Error *add_pre_include(Recipe *recipe, const char *path) {
  Path real;
  TRY(resolve(path, false, &real));
  return add_word(recipe, "--pre-include=", real.text);
}

/* The options that name a path. The cache key must cover the files that they lead to. */
static const struct {
  const char *name;
  Error *(*add)(Recipe *, const char *path);
} path_options[] = {
    {"-I", recipe_add_include},       {"--include-path", recipe_add_include},
    {"-isystem", recipe_add_include}, {"--system-include", recipe_add_include},
    {"-L", add_library_folder},       {"--library-path", add_library_folder},
    {"-include", add_pre_include},    {"--pre-include", add_pre_include},
};

Error *recipe_add_option(Recipe *recipe, const char *option) {
  for (int i = 0; i < COUNT_OF(path_options); i++) {
    const char *name = path_options[i].name;
    if (!text_starts_with(option, name)) continue;
    const char *path = option + strlen(name);
    path += strspn(path, "= ");
    if (*path) return path_options[i].add(recipe, path);
    return error_new("the option %s must have its path in the same string: %s=PATH", name, name);
  }
  return add_word(recipe, "", option);
}

Error *recipe_add_parameter(Recipe *recipe, const char *type) {
  UserSignature signature = {0};
  text_add_item(&recipe->parameters, type);
  FOR_EACH_STRING(each, &recipe->parameters) TRY(declared_add(&signature, each));
  return text_status(&recipe->parameters);
}

/* Also adds the toolkit's library folder, which the loader seldom searches by itself. */
Error *recipe_add_link(Recipe *recipe, const char *library) {
  Path path;
  if (strchr(library, '/')) {
    TRY(resolve(library, false, &path));
    return add_word(recipe, "-Xlinker=", path.text);
  }
  if (toolkit_find_libraries(&path)) TRY(add_library_folder(recipe, path.text));
  return add_word(recipe, "-l", library);
}

/* An initializer with the address of each Text in a recipe. */
#define TEXTS_OF(recipe)                                                                           \
  {                                                                                                \
    &(recipe)->name, &(recipe)->file, &(recipe)->log, &(recipe)->text, &(recipe)->binary,          \
        &(recipe)->metadata, &(recipe)->own_folder, &(recipe)->macros, &(recipe)->parameters,      \
        &(recipe)->options, &(recipe)->folders                                                     \
  }

Error *recipe_copy(const Recipe *recipe, Recipe *copy) {
  const Text *from[] = TEXTS_OF(recipe);
  Text *to[] = TEXTS_OF(copy);
  bool failed = false;
  *copy = *recipe;
  for (int i = 0; i < COUNT_OF(to); i++) {
    *to[i] = (Text){0};
    text_join(to[i], from[i]);
    failed |= to[i]->failed;
  }
  return failed ? error_no_host_memory() : NULL;
}

void recipe_free(Recipe *recipe) {
  Text *texts[] = TEXTS_OF(recipe);
  for (int i = 0; i < COUNT_OF(texts); i++) text_free(texts[i]);
}
