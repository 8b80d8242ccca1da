#include "kernels/user/kernel_build.h"

#include "kernels/jit/ptx.h"
#include "kernels/jit/request.h"
#include "kernels/jit/source.h"
#include "kernels/support/demangle.h"
#include "kernels/user/diagnosis.h"
#include "kernels/user/kernel_names.h"
#include "kernels/user/prebuilt.h"
#include "kernels/user/tokens.h"

#include <stdlib.h>

/* The ways of compiling, in the order in which they are tried. nvcc includes the C headers unasked.
 * NVRTC gets them only if it misses a name, since they could clash with a source's own. */
typedef enum Way { WAY_NVRTC, WAY_NVRTC_WITH_HEADERS, WAY_NVCC } Way;

#define C_HEADERS                                                                                  \
  "#include <math.h>\n#include <float.h>\n#include <limits.h>\n#include <stddef.h>\n"              \
  "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

typedef struct Builder {
  const Build *build;
  const Assembled *assembled;
  Way way;
  bool has_announced;
  GpuCode code;        /* Of the latest compile. */
  Diagnosis diagnosis; /* Of the latest compile, if it failed. */
  KernelList kernels;
} Builder;

/* Compiles in the current way. With no name, this only lists the kernels. */
static Error *compile_once(Builder *builder, const char *name) {
  const Assembled *assembled = builder->assembled;
  Text source = {0}, expression = {0};
  UserBuild user = assembled->user;
  if (builder->way == WAY_NVRTC_WITH_HEADERS) text_add(&source, C_HEADERS);
  assembly_write_source(assembled, name, &source, &expression);
  user.symbols[0] = name ? text_string(&expression) : NULL;
  Build build = *builder->build;
  build.source = text_string(&source);
  build.user = &user;
  gpu_code_free(&builder->code);
  const Compiler *compiler =
      builder->way == WAY_NVCC ? &nvcc_compiler : compiler_for(TARGET_DEVICE);
  if (builder->way == WAY_NVCC && !builder->has_announced) {
    nvcc_announce(build.listener, user.name);
    builder->has_announced = true;
  }
  Error *error = source.failed || expression.failed ? error_no_host_memory()
                                                    : compiler->compile_gpu(&build, &builder->code);
  text_free(&source);
  text_free(&expression);
  builder->diagnosis =
      diagnose(text_string(&builder->code.log), text_string(&assembled->headers.code));
  text_free(&builder->kernels.symbols);
  ptx_list_kernels(text_string(&builder->code.ptx), &builder->kernels.symbols);
  return error;
}

/* nvcc's error replaces NVRTC's, unless nvcc failed before it read the source. */
static Error *compile_with_nvcc(Builder *builder, const char *name, Error *nvrtc_error) {
  builder->way = WAY_NVCC;
  Error *error = compile_once(builder, name);
  bool lacks_nvcc = error && error->kind == ERROR_UNSUPPORTED;
  if (lacks_nvcc || (error && strstr(text_string(&builder->code.log), "nvcc fatal"))) {
    Error *nvcc_error = error;
    error =
        error_of_kind(lacks_nvcc ? nvrtc_error->kind : nvcc_error->kind,
                      "%s\nnvcc could not try it: %s", nvrtc_error->message, nvcc_error->message);
    error_free(nvcc_error);
  }
  error_free(nvrtc_error);
  return error;
}

/* Tries the ways of compiling in order, from the latest one used, while the log gives hope. */
static Error *compile_with_fallbacks(Builder *builder, const char *name) {
  Error *error = compile_once(builder, name);
  if (!error || builder->way == WAY_NVCC || builder->code.log.length == 0) return error;
  Diagnosis diagnosis = builder->diagnosis;
  if (builder->way == WAY_NVRTC &&
      (diagnosis == DIAGNOSIS_UNDECLARED || diagnosis == DIAGNOSIS_MISSPELLING)) {
    error_free(error);
    builder->way = WAY_NVRTC_WITH_HEADERS;
    return compile_with_fallbacks(builder, name);
  }
  bool may_need_nvcc = diagnosis == DIAGNOSIS_UNDECLARED || diagnosis == DIAGNOSIS_OTHER;
  if (!may_need_nvcc || builder->assembled->recipe->compiler == COMPILER_NVRTC) return error;
  return compile_with_nvcc(builder, name, error);
}

static void add_parameters(const char *symbol, Text *name) {
  char *declaration = demangle_as_source(symbol);
  const char *parameters = declaration ? text_find_parameters(declaration) : NULL;
  if (parameters && !text_find_parameters(text_string(name))) text_add(name, parameters);
  free(declaration);
}

/* Lists the kernels, and builds the one that `wanted` names. A host function may overload its name,
 * and then it needs its parameters too. */
static Error *choose_and_compile(Builder *builder, const char *wanted, Text *name) {
  const char *symbol = NULL;
  TRY(compile_with_fallbacks(builder, NULL));
  TRY(kernel_choose(&builder->kernels, wanted, recipe_origin(builder->assembled->recipe), &symbol,
                    name));
  Text overload = {0};
  text_join(&overload, name);
  add_parameters(symbol, &overload);
  Error *error = compile_with_fallbacks(builder, text_string(name));
  if (error && builder->diagnosis == DIAGNOSIS_NAME && overload.length > name->length) {
    error_free(error);
    error = compile_with_fallbacks(builder, text_string(&overload));
  }
  text_free(&overload);
  return error;
}

/* A name that C++ cannot resolve may still single out a kernel. If it does not, and is more than a
 * plain word, the compiler's own reason is given as well. */
static Error *build_named(Builder *builder, const char *wanted, Text *name) {
  Error *direct = compile_with_fallbacks(builder, wanted);
  if (!direct) text_add(name, wanted);
  if (!direct || builder->diagnosis != DIAGNOSIS_NAME) return direct;
  Error *error = choose_and_compile(builder, wanted, name);
  if (error && strpbrk(wanted, "<(")) {
    Error *listing = error;
    error = error_of_kind(error->kind, "%s\n%s", listing->message, direct->message);
    error_free(listing);
  }
  error_free(direct);
  return error;
}

/* If the text seems to have one kernel, one compile both builds it and confirms that. */
static Error *build_unnamed(Builder *builder, const Text *guesses, Text *name) {
  const char *guess = text_string(guesses), *symbol = NULL;
  if (guesses->length != strlen(guess) + 1) return choose_and_compile(builder, NULL, name);
  Error *error = compile_with_fallbacks(builder, guess);
  if (!error)
    return kernel_choose(&builder->kernels, NULL, recipe_origin(builder->assembled->recipe),
                         &symbol, name);
  if (builder->diagnosis != DIAGNOSIS_NAME) return error;
  error_free(error);
  return choose_and_compile(builder, NULL, name);
}

/* With --ptxas-options=-v, ptxas reports on the kernel that carries the signature too. */
static void copy_log(const char *log, Text *copy) {
  static const char report[] = "ptxas info    : Compiling entry function '";
  for (const char *next = NULL; *log; log = next) {
    next = strstr(log + 1, report);
    if (!next) next = strchr(log, '\0');
    if (!text_starts_with(log, report) ||
        !text_starts_with(log + strlen(report), "_ZN10gpush_user"))
      text_append(copy, log, (size_t)(next - log));
  }
}

static Error *compile(const Build *build, Text *image) {
  const Assembled *assembled = build->user->context;
  const Recipe *recipe = assembled->recipe;
  Builder builder = {build, assembled,
                     .way = recipe->compiler == COMPILER_NVCC ? WAY_NVCC : WAY_NVRTC};
  GpuCode code = {0};
  Text guesses = {0};
  tokens_find_kernels(text_string(&assembled->headers.code), &guesses, &builder.kernels.templates);
  Error *error = recipe->is_unnamed ? build_unnamed(&builder, &guesses, &code.name)
                                    : build_named(&builder, text_string(&recipe->name), &code.name);
  if (!error) error = nvcc_link(build, &builder.code);
  text_join(&code.cubin, &builder.code.cubin);
  text_join(&code.symbols, &builder.code.symbols);
  ptx_keep_kernel(text_string(&builder.code.ptx), text_string(&code.symbols), &code.ptx);
  copy_log(text_string(&builder.code.log), &code.log);
  if (!error) error = gpu_code_pack(&code, image);
  text_free(&guesses);
  gpu_code_free(&code);
  gpu_code_free(&builder.code);
  kernel_list_free(&builder.kernels);
  return error;
}

/* A kernel that NVRTC can build does not need nvcc, so a missing nvcc is part of the identity. */
static Error *identify(const Build *build, Text *identity) {
  CompilerChoice choice = ((const Assembled *)build->user->context)->recipe->compiler;
  source_expand("#include \"prelude/standard.cuh\"", identity);
  if (choice == COMPILER_NVCC) return nvcc_compiler.identify(build, identity);
  if (choice == COMPILER_ANY) error_free(nvcc_compiler.identify(build, identity));
  return compiler_for(TARGET_DEVICE)->identify(build, identity);
}

Build assembled_build(Assembled *assembled) {
  static const Compiler source_builder = {.identify = identify, .compile = compile};
  const Recipe *recipe = assembled->recipe;
  if (recipe->target == TARGET_DEVICE)
    assembled->user.builder = recipe->is_prebuilt ? &prebuilt_builder : &source_builder;
  return (Build){.target = recipe->target,
                 .source = text_string(&assembled->source),
                 .user = &assembled->user};
}
