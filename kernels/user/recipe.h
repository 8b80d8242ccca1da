/* A user's source, with the options that decide how it is built. A recipe outlives its compiled
 * module, so that the module can be rebuilt after the cache is cleared. */
#pragma once

#include "kernels/expr/program.h"
#include "kernels/jit/gpu_code.h"

typedef enum CompilerChoice { COMPILER_ANY, COMPILER_NVRTC, COMPILER_NVCC } CompilerChoice;

/* Initialize it to {target}: TARGET_DEVICE for a kernel, TARGET_CUB for a host function. */
typedef struct Recipe {
  Target target;
  CompilerChoice compiler;
  Text name;
  bool is_unnamed; /* The user gave no name, and means the only kernel. */
  bool is_prebuilt;
  Text file;       /* As the user named it, in quotes. Empty for text. */
  Text text;       /* The definitions, then the user's source. */
  Text binary;     /* The bytes of prebuilt code. */
  Text metadata;   /* The JSON file that lies beside prebuilt code, if there is one. */
  Text options;    /* A list of strings (text.h). */
  Text folders;    /* The include folders, in the same form. */
  Text own_folder; /* The option -I for the folder that the source is in. */
  Text macros;     /* What follows each #define, in the same form. */
  Text parameters; /* The parameter types of prebuilt code, in the same form. */
  Text log;        /* The compiler's messages, once the kernel has been built. */
  int option_count;
} Recipe;

/* Defines a macro. Call this before setting the source, since definitions go in the text. On the
 * command line, a macro named T or N would also change the headers that nvcc includes first. */
Error *recipe_define(Recipe *recipe, const char *name, const char *value);

/* These set the source. Headers in quotes are also looked for beside the file, or, for text, in the
 * current folder. A kernel's file may hold prebuilt code instead. */
Error *recipe_set_text(Recipe *recipe, const char *source);
Error *recipe_set_file(Recipe *recipe, const char *path);

/* What messages call the code: its file, or "the source". */
const char *recipe_origin(const Recipe *recipe);

/* An unnamed kernel is called by its origin, until it has been built and its name is known. */
void recipe_leave_unnamed(Recipe *recipe);

/* Keeps what a build has found out: the log, and an unnamed kernel's name. */
Error *recipe_keep_results(Recipe *recipe, const GpuCode *code);

Error *recipe_add_include(Recipe *recipe, const char *folder);
Error *recipe_add_option(Recipe *recipe, const char *option);
Error *recipe_add_parameter(Recipe *recipe, const char *type);

/* `library` is a name, such as "cublas", or the path of a file. */
Error *recipe_add_link(Recipe *recipe, const char *library);

/* Free the copy even if this fails. */
Error *recipe_copy(const Recipe *recipe, Recipe *copy);

/* Idempotent. */
void recipe_free(Recipe *recipe);
