#include "shell/line.h"

#include "shell/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

void line_start(void) {
  rl_readline_name = "gpush";
  /* Readline would complete file names, which mangles pasted code that is indented with tabs. */
  rl_inhibit_completion = 1;
}

static char *taken;
static bool is_reading;

static void take_line(char *line) {
  taken = line;
  is_reading = false;
  rl_callback_handler_remove();
}

static void drop_line(void) {
  rl_free_line_state();
  rl_callback_sigcleanup();
  take_line(NULL);
  puts("^C");
}

/* Key by key, since readline() itself would go on reading after Ctrl-C. */
static char *read_line(const char *prompt) {
  is_reading = true;
  rl_callback_handler_install(prompt, take_line);
  while (is_reading) {
    if (interrupt_wait_for(STDIN_FILENO))
      rl_callback_read_char();
    else
      drop_line();
  }
  return taken;
}

bool line_push(lua_State *L, const char *prompt) {
  char *line = read_line(prompt);
  if (!line) return false;
  lua_pushstring(L, line);
  free(line);
  return true;
}

void line_remember(const char *text) {
  if (text[0] != '\0') add_history(text);
}
