#include "shell/line.h"

#include <stdio.h>
#include <stdlib.h>

#include <readline/history.h>
#include <readline/readline.h>

void line_start(void) {
  rl_readline_name = "gpush";
  /* Readline would complete file names, which mangles pasted code that is indented with tabs. */
  rl_inhibit_completion = 1;
}

bool line_push(lua_State *L, const char *prompt) {
  char *line = readline(prompt);
  if (!line) return false;
  lua_pushstring(L, line);
  free(line);
  return true;
}

void line_remember(const char *text) {
  if (text[0] != '\0') add_history(text);
}
