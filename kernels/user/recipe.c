#include "kernels/user/recipe.h"

#include "kernels/jit/command.h"
#include "kernels/jit/header_folders.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/source.h"
#include "kernels/jit/toolkit.h"
#include "kernels/user/headers.h"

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
  text_format(&recipe->text, "#line 1 \"defines\"\n#define %s %s\n\n", name, value);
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

/* The current folder is searched only if the source needs it. Otherwise the cache key would depend
 * on where the script is run. */
Error *recipe_set_text(Recipe *recipe, const char *source) {
  TRY(add_source(recipe, "source", source));
  return has_quoted_include(source) ? recipe_add_include(recipe, ".") : NULL;
}

static Error *read_source(const char *path, const char *name, Text *source) {
  TRY(file_read(path, source));
  if (strlen(text_string(source)) == source->length) return NULL;
  return error_new("'%s' must be source text, and it holds a zero byte", name);
}

Error *recipe_set_file(Recipe *recipe, const char *path) {
  Path real;
  TRY(resolve(path, false, &real));
  Text source = {0};
  Error *error = read_source(real.text, path, &source);
  if (!error) error = add_source(recipe, real.text, text_string(&source));
  text_free(&source);
  TRY(error);
  strrchr(real.text, '/')[1] = '\0';
  return recipe_add_include(recipe, real.text);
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

/* Also adds the toolkit's library folder, which the loader seldom searches by itself. */
Error *recipe_add_link(Recipe *recipe, const char *library) {
  Path path;
  if (strchr(library, '/')) {
    TRY(resolve(library, false, &path));
    return add_word(recipe, "-Xlinker=", path.text);
  }
  if (toolkit_find("lib64", &path) || toolkit_find("lib", &path))
    TRY(add_library_folder(recipe, path.text));
  return add_word(recipe, "-l", library);
}

/* Appends the code that finds the function's signature, and a native function's entry point. An
 * unknown or overloaded name fails in this code, which the compiler's log calls "name". */
static void write_ending(const Recipe *recipe, Text *source) {
  const char *name = text_string(&recipe->name);
  text_add(source, "\n\n");
  source_expand("#include \"prelude/halves.cuh\"", source);
  text_format(source, "#line 1 \"name\"\nusing gpush_function = decltype(&%s);\n", name);
  text_add(source, "using gpush_codes = gpush_user::Signature<gpush_function>::type;\n");
  if (recipe->target == TARGET_DEVICE) return;
  text_format(source,
              "extern \"C\" const char *gpush_entry(GpushNativeCall *gpush_call, void *) {\n"
              "  return gpush_user::enter(gpush_function(&%s), gpush_call);\n}\n",
              name);
}

/* Adds the static archives that -lNAME may refer to. A shared library is left out: it is not copied
 * into the build, so a change to it needs no rebuild. */
static Error *identify_archives(const Text *options, const char *name, Text *identity) {
  FOR_EACH_STRING(option, options) {
    if (!text_starts_with(option, "-L")) continue;
    Path archive;
    const char *folder = option + strlen("-L");
    TRY(*name == ':' ? path_format(&archive, "%s/%s", folder, name + 1)
                     : path_format(&archive, "%s/lib%s.a", folder, name));
    identify_file(archive.text, identity);
  }
  return NULL;
}

static Error *identify_headers(const Recipe *recipe, Text *identity) {
  Text folders = {0};
  text_join(&folders, &recipe->folders);
  FOR_EACH_STRING(option, &recipe->options) {
    if (!text_starts_with(option, "-I")) header_folders_in_options(option, &folders);
  }
  header_folders_in_variables(&folders);
  identity->failed |= folders.failed;
  Error *error = headers_identify(text_string(&recipe->text), &recipe->options, &folders, identity);
  text_free(&folders);
  return error;
}

static Error *identify(const Recipe *recipe, Text *identity) {
  text_join(identity, &recipe->options);
  identity->failed |= recipe->name.failed;
  FOR_EACH_STRING(option, &recipe->options) {
    identify_named_files(option, identity);
    if (text_starts_with(option, "-l"))
      TRY(identify_archives(&recipe->options, option + strlen("-l"), identity));
  }
  return identify_headers(recipe, identity);
}

Error *recipe_assemble(const Recipe *recipe, Assembled *assembled) {
  bool is_kernel = recipe->target == TARGET_DEVICE;
  Text *source = &assembled->source, *identity = &assembled->identity;
  source_expand(
      is_kernel ? "#include \"prelude/signature.cuh\"" : "#include \"prelude/native.cuh\"", source);
  text_join(source, &recipe->text);
  write_ending(recipe, source);
  TRY(identify(recipe, identity));
  assembled->user = (UserBuild){
      .name = text_string(&recipe->name),
      .options = &recipe->options,
      .identity = identity,
      .symbols = {text_string(&recipe->name), "gpush_user::encode_in_name<gpush_codes>"}};
  TRY(text_status(identity));
  return text_status(source);
}

void assembled_free(Assembled *assembled) {
  text_free(&assembled->source);
  text_free(&assembled->identity);
}

void recipe_free(Recipe *recipe) {
  text_free(&recipe->name);
  text_free(&recipe->text);
  text_free(&recipe->options);
  text_free(&recipe->folders);
}
