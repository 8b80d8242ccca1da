/* Reads the source and the options of gpu.kernel and gpu.native. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/recipe.h"

/* Fills a recipe, whose target is set, from arguments 1 and 2. The userdata that owns the recipe
 * must be on the stack, so that an error leaks nothing. */
void recipe_read(lua_State *L, Recipe *recipe);
