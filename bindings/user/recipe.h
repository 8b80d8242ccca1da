/* Reads the source and the options of gpu.kernel and gpu.native. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/recipe.h"

/* Fills a recipe, whose target is set, from arguments 1 and 2. Its owner must be on the stack. */
void recipe_read(lua_State *L, Recipe *recipe);
