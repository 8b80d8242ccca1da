#include "kernels/user/macros.h"

#include "kernels/user/tokens.h"

/* Macros with these names configure the toolkit's headers. */
static bool is_for_toolkit(CxxToken name) {
  static const char *const prefixes[] = {"_",     "CUB_",  "CCCL_",      "THRUST_",
                                         "CUDA_", "NVTX_", "LIBCUDACXX_"};
  for (int i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(name.start, prefixes[i])) return true;
  return token_is(name, "NDEBUG");
}

/* Whether the user's code gives the macro another value, which restoring it would undo. A #define
 * within a conditional is taken to be a default. The first #undef and #define are the recipe's. */
static bool is_overridden(CxxToken name, const char *code) {
  int changes = 0, depth = 0;
  for (CxxToken token = token_first(code); token.length; token = token_after(token)) {
    if (*token.start != '#') continue;
    token = token_after(token);
    depth += text_starts_with(token.start, "if") - token_is(token, "endif");
    if (token_is(token, "undef") || (depth == 0 && token_is(token, "define")))
      changes += token_equals(token_after(token), name);
  }
  return changes > 2;
}

void macros_write_hiding(const Text *macros, const char *code, Text *hide, Text *restore) {
  int number = 0;
  FOR_EACH_STRING(macro, macros) {
    CxxToken name = token_first(macro);
    if (is_for_toolkit(name) || is_overridden(name, code)) continue;
    number++;
    text_format(hide, "#ifdef %.*s\n#undef %.*s\n#define GPUSH_HID_%d\n#endif\n", name.length,
                macro, name.length, macro, number);
    text_format(restore,
                "#ifdef GPUSH_HID_%d\n#undef GPUSH_HID_%d\n#undef %.*s\n#define %s\n\n#endif\n",
                number, number, name.length, macro, macro);
  }
}
