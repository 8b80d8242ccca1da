/* A rough reading of C++ text, without a preprocessor. It is only for hints and messages. */
#pragma once

#include "kernels/support/text.h"

/* A name or a number, a string, or one other character. The end of the text has length 0. */
typedef struct CxxToken {
  const char *start;
  int length;
} CxxToken;

/* Skips white space and comments. */
CxxToken token_first(const char *text);

static inline CxxToken token_after(CxxToken token) {
  return token_first(token.start + token.length);
}

static inline bool token_equals(CxxToken a, CxxToken b) {
  return a.length == b.length && strncmp(a.start, b.start, (size_t)a.length) == 0;
}

static inline bool token_is(CxxToken token, const char *text) {
  return token_equals(token, (CxxToken){text, (int)strlen(text)});
}

/* Appends the name of each __global__ function to one of two lists of strings (text.h), once. */
void tokens_find_kernels(const char *code, Text *plain, Text *templates);

static inline bool text_is_ptx(const char *text) {
  return text_starts_with(token_first(text).start, ".version");
}

/* The parenthesis that opens the parameters of a name such as "k(float *)", or NULL. */
const char *text_find_parameters(const char *name);
