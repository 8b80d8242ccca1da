/* Turns a recipe into a compiler's input: gpush's text around the user's, and its identity. */
#pragma once

#include "kernels/jit/compiler.h"
#include "kernels/user/headers.h"
#include "kernels/user/recipe.h"

/* Free it whether or not recipe_assemble succeeded. */
typedef struct Assembled {
  const Recipe *recipe;
  Text source, identity;
  Headers headers;
  Text hide, restore; /* See macros.h. */
  UserBuild user;     /* Its context is this Assembled, which must therefore stay where it is. */
} Assembled;

/* Initialize `assembled` to {0}. It points into the recipe, which must outlive it. */
Error *recipe_assemble(const Recipe *recipe, Assembled *assembled);
void assembled_free(Assembled *assembled);

/* Appends the whole source for the function `name`, and the C++ expression that stands for that
 * function. If `name` is NULL, the source names no function. */
void assembly_write_source(const Assembled *assembled, const char *name, Text *source,
                           Text *expression);
