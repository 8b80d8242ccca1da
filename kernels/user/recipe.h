/* A user's source with all that decides how it is built. It outlives what is compiled from it, so
 * that the code can be made again after the cache is cleared. */
#pragma once

#include "kernels/jit/cache.h"

/* Start one as {target}: TARGET_DEVICE for a kernel, TARGET_CUB for a host function. */
typedef struct Recipe {
  Target target;
  Text name;
  Text text;    /* The definitions, then the user's source. */
  Text options; /* Strings, each with its terminator. */
  Text folders; /* Likewise: where headers are looked for. */
  int option_count;
} Recipe;

/* Definitions go in the text and not on the command line, where one named T or N would also change
 * the headers that nvcc includes first. So they must precede the source. */
Error *recipe_define(Recipe *recipe, const char *name, const char *value);

/* Headers in quotes are also looked for beside the file, or for text in the current folder. */
Error *recipe_set_text(Recipe *recipe, const char *source);
Error *recipe_set_file(Recipe *recipe, const char *path);

Error *recipe_add_include(Recipe *recipe, const char *folder);
Error *recipe_add_option(Recipe *recipe, const char *option);

/* A library's name, as in "cublas", or the path of its file. */
Error *recipe_add_link(Recipe *recipe, const char *library);

/* What a compiler is given. Free it whether or not recipe_assemble worked. */
typedef struct Assembled {
  Text source, identity;
  UserBuild user;
} Assembled;

/* Start `assembled` as {0}. It refers to the recipe. */
Error *recipe_assemble(const Recipe *recipe, Assembled *assembled);
void assembled_free(Assembled *assembled);

/* Idempotent. */
void recipe_free(Recipe *recipe);
