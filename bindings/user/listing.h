/* kernel:ptx and kernel:sass. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/listing.h"

/* Pushes the code of a kernel whose module is loaded, and returns 1. */
int listing_push(lua_State *L, const Recipe *recipe, const Module *module, TranscriptForm form);
