/* Shows the code of a user's kernel or function. Its module must be loaded. */
#pragma once

#include "kernels/jit/cache.h"
#include "kernels/user/recipe.h"

/* Appends a kernel's code, as TRANSCRIPT_PTX or TRANSCRIPT_SASS. */
Error *listing_of_kernel(const Recipe *recipe, const Module *module, TranscriptForm form,
                         Text *listing);

/* Adds the code to the cache's transcript, if it has one. */
void listing_transcribe(const Recipe *recipe, const Module *module, Cache *cache, Device *device);
