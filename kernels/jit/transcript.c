#include "kernels/jit/transcript.h"

#include "kernels/jit/binary_tools.h"

bool transcript_lacks(Transcript *transcript, Digest code) {
  if (memmem(text_string(&transcript->seen), transcript->seen.length, &code, sizeof code))
    return false;
  text_append(&transcript->seen, &code, sizeof code);
  return true;
}

void transcript_add(Transcript *transcript, const Text *text, Error *error) {
  Text *all = &transcript->text;
  if (transcript->error)
    error_free(error);
  else
    transcript->error = error ? error : text_status(text);
  if (transcript->error || strstr(text_string(all), text_string(text))) return;
  text_format(all, "%s%s", all->length ? "\n" : "", text_string(text));
}

/* The cache keeps no PTX of these builds, so they are compiled again. */
static Error *make_ptx(const BuildRequest *request, Text *ptx) {
  GpuCode code = {0};
  Error *error = compiler_for(request->build.target)->compile_gpu(&request->build, &code);
  text_join(ptx, &code.ptx);
  gpu_code_free(&code);
  return error;
}

static Error *write_code(TranscriptForm form, BuildRequest *request, Text *text) {
  if (!request->error && form == TRANSCRIPT_PTX) return make_ptx(request, text);
  request_run(request);
  Error *error = request->error;
  request->error = NULL;
  TRY(error);
  return request->build.target == TARGET_DEVICE ? disassemble_cubin(&request->image, NULL, text)
                                                : disassemble_object(&request->image, text);
}

void transcript_add_request(Transcript *transcript, BuildRequest *request) {
  Text text = {0};
  transcript_add(transcript, &text, write_code(transcript->form, request, &text));
  text_free(&text);
  request_free(request);
}

void transcript_free(Transcript *transcript) {
  text_free(&transcript->text);
  text_free(&transcript->seen);
  error_free(transcript->error);
  transcript->error = NULL;
}
