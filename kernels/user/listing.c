#include "kernels/user/listing.h"

#include "kernels/jit/binary_tools.h"
#include "kernels/user/kernel_build.h"

Error *listing_of_kernel(const Recipe *recipe, const Module *module, TranscriptForm form,
                         Text *listing) {
  const GpuCode *code = &module->code;
  if (form == TRANSCRIPT_SASS)
    return disassemble_cubin(&code->cubin, module_symbol(module, 0), listing);
  if (code->ptx.length == 0)
    return error_new("%s holds no PTX, only the SASS that was made from it", recipe_origin(recipe));
  text_join(listing, &code->ptx);
  return text_status(listing);
}

static Error *transcribe_native(const Recipe *recipe, Cache *cache, const Device *device) {
  Assembled assembled = {0};
  Error *error = recipe_assemble(recipe, &assembled);
  if (!error) {
    BuildRequest request;
    cache_request_build(cache, device->info.architecture, assembled_build(&assembled), &request);
    transcript_add_request(cache->transcript, &request);
  }
  assembled_free(&assembled);
  return error;
}

/* Prebuilt code has no source, so a comment names its file. */
void listing_transcribe(const Recipe *recipe, const Module *module, Cache *cache, Device *device) {
  Transcript *transcript = cache->transcript;
  const uint64_t loaded[] = {(uintptr_t)module, cache->clears};
  if (!transcript || !transcript_lacks(transcript, digest_of(loaded, sizeof loaded))) return;
  Text text = {0};
  Error *error = NULL;
  if (!transcript_wants_source(transcript)) {
    device_expect_wait(device);
    error = recipe->target == TARGET_DEVICE
                ? listing_of_kernel(recipe, module, transcript->form, &text)
                : transcribe_native(recipe, cache, device);
  } else if (recipe->is_prebuilt) {
    text_format(&text, "// %s, from %s\n", text_string(&recipe->name), recipe_origin(recipe));
  } else {
    text_join(&text, &recipe->text);
  }
  transcript_add(transcript, &text, error);
  text_free(&text);
}
