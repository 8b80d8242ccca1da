/* Reads the source and the options of gpu.kernel and gpu.native. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/recipe.h"

/* Fills a recipe, whose target is set, from arguments 1 and 2. The userdata that owns the recipe
 * must be on the stack, so that an error leaks nothing. */
void recipe_read(lua_State *L, Recipe *recipe);

/* Checks the number of arguments and the options' names, and leaves the options at index 2. Call it
 * first. */
void recipe_expect_arguments(lua_State *L, Target target);
