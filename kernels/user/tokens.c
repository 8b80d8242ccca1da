#include "kernels/user/tokens.h"

#include <stdio.h>

static const char *skip_space(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n\\");
    if (text_starts_with(at, "//")) {
      at += strcspn(at, "\n");
    } else if (text_starts_with(at, "/*")) {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : strchr(at, '\0');
    } else {
      return at;
    }
  }
}

static bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* A quote that is not closed ends with its line. */
static const char *end_of_quote(const char *start) {
  const char *at = start + 1;
  while (*at && *at != *start && *at != '\n') at += *at == '\\' && at[1] ? 2 : 1;
  return at + (*at == *start);
}

CxxToken token_first(const char *text) {
  const char *start = skip_space(text), *end = start;
  while (is_word_character(*end)) end++;
  if (end == start && *end) end = *end == '"' || *end == '\'' ? end_of_quote(start) : end + 1;
  return (CxxToken){start, (int)(end - start)};
}

/* The name after __global__: the first word before a parenthesis that is not an attribute. */
static CxxToken find_name(CxxToken token) {
  CxxToken name = {token.start, 0};
  for (int depth = 0; token.length && !strchr(";{#", *token.start); token = token_after(token)) {
    if (depth == 0 && *token.start == '(' && name.length) return name;
    depth +=
        (*token.start == '(' || *token.start == '<') - (*token.start == ')' || *token.start == '>');
    if (depth > 0 || !is_word_character(*token.start)) continue;
    bool is_name = !text_starts_with(token.start, "__") && !token_is(token, "void");
    name = (CxxToken){token.start, is_name ? token.length : 0};
  }
  return (CxxToken){token.start, 0};
}

void tokens_find_kernels(const char *code, Text *plain, Text *templates) {
  bool is_template = false;
  for (CxxToken token = token_first(code); token.length; token = token_after(token)) {
    is_template = token_is(token, "template") || (is_template && !strchr(";{}", *token.start));
    if (!token_is(token, "__global__")) continue;
    CxxToken found = find_name(token_after(token));
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s", found.length, found.start);
    Text *list = is_template ? templates : plain;
    if (*name && !text_list_has(list, name)) text_add_item(list, name);
  }
}

const char *text_find_parameters(const char *name) {
  const char *at = strchr(name, '\0');
  if (at == name || at[-1] != ')') return NULL;
  for (int depth = 0; --at > name;) {
    depth += (*at == ')') - (*at == '(');
    if (depth == 0) return at;
  }
  return NULL;
}
