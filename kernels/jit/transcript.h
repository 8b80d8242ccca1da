/* The code of everything that some work launches, as gpu.explain shows it. */
#pragma once

#include "kernels/jit/request.h"

typedef enum TranscriptForm {
  TRANSCRIPT_SOURCE,
  TRANSCRIPT_WHOLE_SOURCE, /* With its #includes expanded. */
  TRANSCRIPT_PTX,
  TRANSCRIPT_SASS,
} TranscriptForm;

/* Initialize it to {form}. */
typedef struct Transcript {
  TranscriptForm form;
  Text text;
  Text seen;    /* The digests of what has been added. */
  Error *error; /* The first. The work goes on after it. */
} Transcript;

static inline bool transcript_wants_source(const Transcript *transcript) {
  return transcript->form == TRANSCRIPT_SOURCE || transcript->form == TRANSCRIPT_WHOLE_SOURCE;
}

/* Whether code with this digest must still be added. It then counts as added. */
bool transcript_lacks(Transcript *transcript, Digest code);

/* Adds the text, unless the transcript holds it already. Keeps `error` instead, if it is set. */
void transcript_add(Transcript *transcript, const Text *text, Error *error);

/* Adds the PTX or SASS of a request that has not run, and frees the request. */
void transcript_add_request(Transcript *transcript, BuildRequest *request);

void transcript_free(Transcript *transcript);
