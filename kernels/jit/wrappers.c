#include "kernels/jit/wrappers.h"

#include "kernels/jit/cccl.h"
#include "kernels/jit/source.h"
#include "kernels/jit/toolkit.h"

#define FOLDER "gpush-headers"

/* Each of these C headers has a section of prelude/standard.cuh, which also serves its C++ name. */
static const char *const standard_headers[] = {"assert", "float",   "inttypes", "limits",
                                               "math",   "stdbool", "stddef",   "stdint",
                                               "stdio",  "stdlib",  "string",   "time"};

/* Only the outermost wrapper hides and restores the macros. */
static void write_wrapper(const UserBuild *user, const char *body, Text *text) {
  if (!user->hide || !*user->hide) {
    text_add(text, body);
    return;
  }
  text_format(text,
              "#ifdef GPUSH_WRAPPING\n%s#else\n#define GPUSH_WRAPPING\n%s%s%s"
              "#undef GPUSH_WRAPPING\n#endif\n",
              body, user->hide, body, user->restore);
}

static bool is_toolkit_header(const Build *build, const char *name) {
  Path folder;
  CcclOptions cccl = {0};
  if (toolkit_find_headers("cuda_runtime.h", &folder) && folder_has(folder.text, name)) return true;
  error_free(cccl_options(build->cccl, &cccl));
  for (int i = 0; i < cccl.count; i++)
    if (folder_has(cccl.options[i].text + strlen("-I"), name)) return true;
  return false;
}

/* Before CCCL 2.5, libcu++ includes its own headers by names such as "ctime", and NVRTC gives it
 * the stand-in with that name. So the stand-in includes the header that was meant. */
#define OLD_LIBCUDACXX_HEADER                                                                      \
  "#if defined(_LIBCUDACXX_CUDA_API_VERSION) && _LIBCUDACXX_CUDA_API_VERSION < 2005000\n"          \
  "#if __has_include(<cuda/std/c%s>)\n#include <cuda/std/c%s>\n#endif\n#endif\n"

/* A header of the user's own wins over a stand-in with its name. */
static void add_stand_in(const UserBuild *user, bool is_cxx, const char *section, Text *names,
                         Text *texts) {
  Text name = {0}, body = {0};
  bool user_has_it = false;
  text_format(&name, is_cxx ? "c%s" : "%s.h", section);
  FOR_EACH_STRING(option, user->options) {
    user_has_it |= text_starts_with(option, "-I") && folder_has(option + 2, text_string(&name));
  }
  if (is_cxx) text_format(&body, OLD_LIBCUDACXX_HEADER, section, section);
  text_format(&body, "#define GPUSH_WANTS_%s\n#include <gpush_standard.h>\n", section);
  if (!user_has_it) {
    text_add_item(names, text_string(&name));
    write_wrapper(user, text_string(&body), texts);
    text_append(texts, "", 1);
  }
  texts->failed |= name.failed || body.failed;
  text_free(&name);
  text_free(&body);
}

/* In NVRTC, #include_next cannot get past a header that is in memory. So a wrapper includes the
 * real header as "./NAME", which is not the wrapper's own name. */
Error *wrappers_for_nvrtc(const Build *build, Text *names, Text *texts) {
  const UserBuild *user = build->user;
  text_add_item(names, "gpush_standard.h");
  source_expand("#include \"prelude/standard.cuh\"", texts);
  text_append(texts, "", 1);
  add_stand_in(user, false, "cuda", names, texts);
  for (int i = 0; i < COUNT_OF(standard_headers); i++) {
    add_stand_in(user, false, standard_headers[i], names, texts);
    add_stand_in(user, true, standard_headers[i], names, texts);
  }
  FOR_EACH_STRING(name, user->foreign_headers ? user->foreign_headers : &(Text){0}) {
    Path body;
    if (text_list_has(names, name) || !is_toolkit_header(build, name)) continue;
    TRY(path_format(&body, "#include <./%s>\n", name));
    text_add_item(names, name);
    write_wrapper(user, body.text, texts);
    text_append(texts, "", 1);
  }
  TRY(text_status(names));
  return text_status(texts);
}

static Error *write_for_nvcc(const UserBuild *user, const BuildFolder *folder, const char *name) {
  Path file, parent, body;
  TRY(path_format(&file, FOLDER "/%s", name));
  TRY(build_folder_path(folder, file.text, &parent));
  *strrchr(parent.text, '/') = '\0';
  TRY(folder_make(parent.text));
  TRY(path_format(&body, "#include_next <%s>\n", name));
  Text text = {0};
  text_add(&text, "#pragma GCC system_header\n");
  write_wrapper(user, body.text, &text);
  Error *error = text_status(&text);
  if (!error) error = build_folder_write(folder, file.text, text.data, text.length);
  text_free(&text);
  return error;
}

/* Other libraries on the system are left alone, since macros are how they are configured. */
Error *wrappers_for_nvcc(const Build *build, const BuildFolder *folder, Text *options) {
  const UserBuild *user = build->user;
  if (!user || !user->foreign_headers || user->foreign_headers->length == 0) return NULL;
  FOR_EACH_STRING(name, user->foreign_headers) {
    bool is_standard = !strpbrk(name, "./") || text_starts_with(name, "bits/");
    if (is_standard || is_toolkit_header(build, name)) TRY(write_for_nvcc(user, folder, name));
  }
  text_add_item(options, "-I" FOLDER);
  return text_status(options);
}
