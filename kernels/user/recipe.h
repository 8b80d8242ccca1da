/* A user's source, with the options that decide how it is built. A recipe outlives its compiled
 * module, so that the module can be rebuilt after the cache is cleared. */
#pragma once

#include "kernels/jit/cache.h"

/* Initialize it to {target}: TARGET_DEVICE for a kernel, TARGET_CUB for a host function. */
typedef struct Recipe {
  Target target;
  Text name;
  Text text;    /* The definitions, then the user's source. */
  Text options; /* Strings, each with its terminator. */
  Text folders; /* The include folders, in the same form. */
  int option_count;
} Recipe;

/* Defines a macro. Call this before setting the source, since definitions go in the text. On the
 * command line, a macro named T or N would also change the headers that nvcc includes first. */
Error *recipe_define(Recipe *recipe, const char *name, const char *value);

/* These set the source. Headers in quotes are also looked for beside the file, or, for text, in the
 * current folder. */
Error *recipe_set_text(Recipe *recipe, const char *source);
Error *recipe_set_file(Recipe *recipe, const char *path);

Error *recipe_add_include(Recipe *recipe, const char *folder);
Error *recipe_add_option(Recipe *recipe, const char *option);

/* `library` is a name, such as "cublas", or the path of a file. */
Error *recipe_add_link(Recipe *recipe, const char *library);

/* A compiler's input. Free it whether or not recipe_assemble succeeded. */
typedef struct Assembled {
  Text source, identity;
  UserBuild user;
} Assembled;

/* Initialize `assembled` to {0}. It points into the recipe, which must outlive it. */
Error *recipe_assemble(const Recipe *recipe, Assembled *assembled);
void assembled_free(Assembled *assembled);

/* Idempotent. */
void recipe_free(Recipe *recipe);
