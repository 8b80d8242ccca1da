#include "kernels/user/assembly.h"

#include "kernels/jit/header_folders.h"
#include "kernels/jit/identity.h"
#include "kernels/jit/source.h"
#include "kernels/support/files.h"
#include "kernels/user/macros.h"
#include "kernels/user/signature.h"
#include "kernels/user/tokens.h"

#include <stdlib.h>

/* Appends the code that finds the function's signature, and a native function's entry point. An
 * unknown or overloaded name fails in this code, which the compiler's log calls "name". */
static void write_ending(const Assembled *assembled, const char *address, Text *source) {
  bool is_kernel = assembled->recipe->target == TARGET_DEVICE;
  text_format(source, "#line 1 \"name\"\nusing gpush_function = decltype(%s);\n", address);
  if (!is_kernel) text_format(source, "static const gpush_function gpush_chosen = %s;\n", address);
  text_join(source, &assembled->hide);
  source_expand("#include \"prelude/halves.cuh\"", source);
  text_add(source, "#line 1 \"name\"\n"
                   "using gpush_codes = gpush_user::Signature<gpush_function>::type;\n");
  if (!is_kernel)
    text_add(source, "extern \"C\" const char *gpush_entry(GpushNativeCall *gpush_call, void *) {\n"
                     "  return gpush_user::enter(gpush_chosen, gpush_call);\n}\n");
  text_join(source, &assembled->restore);
}

/* "KERNEL(float)" may call a macro, instead of picking an overload. */
static bool is_macro_call(const Assembled *assembled, const char *name) {
  CxxToken token = token_first(text_string(&assembled->headers.code));
  for (; strchr(name, '(') && token.length; token = token_after(token))
    if (token_is(token, "define") && token_equals(token_after(token), token_first(name)))
      return *token_after(token_after(token)).start == '(';
  return false;
}

void assembly_write_source(const Assembled *assembled, const char *name, Text *source,
                           Text *expression) {
  bool is_kernel = assembled->recipe->target == TARGET_DEVICE;
  if (is_kernel)
    signature_write_prelude(text_string(&assembled->headers.code), source);
  else
    source_expand("#include \"prelude/native.cuh\"", source);
  text_join(source, &assembled->recipe->text);
  text_add(source, "\n\n");
  if (!name) return;
  const char *parameters =
      is_kernel && !is_macro_call(assembled, name) ? text_find_parameters(name) : NULL;
  if (parameters)
    text_format(expression, "static_cast<void (*)%s>(%.*s)", parameters, (int)(parameters - name),
                name);
  else
    text_format(expression, "&%s", name);
  write_ending(assembled, text_string(expression), source);
  source->failed |= expression->failed;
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

static Error *find_headers(const Recipe *recipe, Headers *headers, Text *identity) {
  Text folders = {0};
  text_join(&folders, &recipe->folders);
  FOR_EACH_STRING(option, &recipe->options) {
    if (!text_starts_with(option, "-I")) header_folders_in_options(option, &folders);
  }
  header_folders_in_variables(&folders);
  identity->failed |= folders.failed;
  Error *error =
      headers_find(text_string(&recipe->text), &recipe->options, &folders, headers, identity);
  text_free(&folders);
  return error;
}

static Error *identify(const Recipe *recipe, Text *identity) {
  Digest binary = digest_of(text_string(&recipe->binary), recipe->binary.length);
  text_append(identity, &binary, sizeof binary);
  text_format(identity, "compiler %d\n", recipe->compiler);
  text_join(identity, &recipe->options);
  identity->failed |= recipe->name.failed || recipe->macros.failed;
  FOR_EACH_STRING(option, &recipe->options) {
    identify_named_files(option, identity);
    if (text_starts_with(option, "-l"))
      TRY(identify_archives(&recipe->options, option + strlen("-l"), identity));
  }
  return NULL;
}

/* An Assembled with a recipe of its own, for a build on another thread. */
typedef struct BuildCopy {
  Assembled assembled; /* First, so that the UserBuild's context points to the whole copy. */
  Recipe recipe;
} BuildCopy;

static void free_copy(BuildCopy *copy) {
  assembled_free(&copy->assembled);
  recipe_free(&copy->recipe);
  free(copy);
}

static void release_build(const UserBuild *copy) { free_copy((BuildCopy *)copy->context); }

static const UserBuild *copy_build(const UserBuild *user) {
  BuildCopy *copy = calloc(1, sizeof *copy);
  if (!copy) return NULL;
  Error *error = recipe_copy(((const Assembled *)user->context)->recipe, &copy->recipe);
  if (!error) error = recipe_assemble(&copy->recipe, &copy->assembled);
  if (error) {
    error_free(error);
    free_copy(copy);
    return NULL;
  }
  copy->assembled.user.builder = user->builder;
  copy->assembled.user.release = release_build;
  return &copy->assembled.user;
}

/* A kernel's builder writes a source of its own for each compile. This one is for the cache's key,
 * which must not change when an unnamed kernel has got its name. */
Error *recipe_assemble(const Recipe *recipe, Assembled *assembled) {
  const char *name = text_string(&recipe->name);
  Text expression = {0}, *identity = &assembled->identity;
  assembled->recipe = recipe;
  TRY(identify(recipe, identity));
  TRY(find_headers(recipe, &assembled->headers, identity));
  macros_write_hiding(&recipe->macros, text_string(&assembled->headers.code), &assembled->hide,
                      &assembled->restore);
  assembly_write_source(assembled, recipe->is_unnamed ? "" : name, &assembled->source, &expression);
  text_free(&expression);
  assembled->user = (UserBuild){
      .name = name,
      .options = &recipe->options,
      .identity = identity,
      .own_folder = recipe->target == TARGET_DEVICE ? text_string(&recipe->own_folder) : NULL,
      .foreign_headers = assembled->hide.length ? &assembled->headers.foreign : NULL,
      .hide = text_string(&assembled->hide),
      .restore = text_string(&assembled->restore),
      .symbols = {NULL, "&gpush_user::encode_in_name<gpush_codes>"},
      .context = assembled,
      .copy = copy_build};
  TRY(text_status(identity));
  return text_status(&assembled->source);
}

void assembled_free(Assembled *assembled) {
  text_free(&assembled->source);
  text_free(&assembled->identity);
  headers_free(&assembled->headers);
  text_free(&assembled->hide);
  text_free(&assembled->restore);
}
