#include "kernels/user/macros.h"

#include "kernels/user/tokens.h"

#include <jansson.h>
#include <stdio.h>

/* Macros with these names configure the toolkit's headers. */
static bool is_for_toolkit(CxxToken name) {
  static const char *const prefixes[] = {"_",     "CUB_",  "CCCL_",      "THRUST_",
                                         "CUDA_", "NVTX_", "LIBCUDACXX_"};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(name.start, prefixes[i])) return true;
  return token_is(name, "NDEBUG");
}

/* Adds to the count that a macro's name has in the object `changes`, and returns that count. */
static json_int_t add_changes(json_t *changes, CxxToken name, int added, Text *status) {
  char key[256];
  (void)snprintf(key, sizeof key, "%.*s", name.length, name.start);
  json_int_t count = json_integer_value(json_object_get(changes, key)) + added;
  status->failed |= json_object_set_new_nocheck(changes, key, json_integer(count)) != 0;
  return count;
}

/* Counts each macro's #undefs and #defines. A #define in a conditional is taken to be a default. */
static json_t *count_changes(const char *code, Text *status) {
  json_t *changes = json_object();
  int depth = 0;
  for (CxxToken token = token_first(code); token.length; token = token_after(token)) {
    if (*token.start != '#') continue;
    token = token_after(token);
    depth += text_starts_with(token.start, "if") - token_is(token, "endif");
    if (token_is(token, "undef") || (depth == 0 && token_is(token, "define")))
      add_changes(changes, token_after(token), 1, status);
  }
  return changes;
}

/* A macro is left alone if the user's code gives it another value, which restoring would undo. Its
 * first #undef and #define are the recipe's. */
void macros_write_hiding(const Text *macros, const char *code, Text *hide, Text *restore) {
  int number = 0;
  json_t *changes = macros->length ? count_changes(code, hide) : NULL;
  FOR_EACH_STRING(macro, macros) {
    CxxToken name = token_first(macro);
    if (is_for_toolkit(name) || add_changes(changes, name, 0, hide) > 2) continue;
    number++;
    text_format(hide, "#ifdef %.*s\n#undef %.*s\n#define GPUSH_HID_%d\n#endif\n", name.length,
                macro, name.length, macro, number);
    text_format(restore,
                "#ifdef GPUSH_HID_%d\n#undef GPUSH_HID_%d\n#undef %.*s\n#define %s\n\n#endif\n",
                number, number, name.length, macro, macro);
  }
  json_decref(changes);
}
