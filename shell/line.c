#include "shell/line.h"

#include "shell/completion.h"
#include "shell/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <readline/readline.h>

static bool uses_readline, is_reading;
static char *finished_line;

static bool has_input_within(int milliseconds) {
  struct pollfd readable = {.fd = STDIN_FILENO, .events = POLLIN};
  int ready = poll(&readable, 1, milliseconds);
  return ready > 0 || (ready < 0 && errno != EINTR);
}

static bool has_bracketed_paste(void) {
  const char *setting = rl_variable_value("enable-bracketed-paste");
  return setting && strcmp(setting, "on") == 0;
}

/* Without bracketed paste, the only sign of a paste is that more input is already waiting. */
static bool may_be_pasted(void) { return !has_bracketed_paste() && has_input_within(0); }

static bool is_in_indentation(void) {
  int at = rl_point;
  while (at > 0 && (rl_line_buffer[at - 1] == ' ' || rl_line_buffer[at - 1] == '\t')) at--;
  return at == 0 || rl_line_buffer[at - 1] == '\n';
}

static int indent_or_complete(int count, int key) {
  if (is_in_indentation() || may_be_pasted()) return rl_insert(count, key);
  return rl_complete(count, key);
}

/* Readline reads inputrc later, so the user's settings win over these. */
bool line_start(void) {
  uses_readline = isatty(STDIN_FILENO);
  if (!uses_readline) return false;
  rl_readline_name = "gpush";
  /* Readline would call setenv, which is not safe while the CUDA driver's threads run. */
  rl_change_environment = 0;
  /* Without this, Readline would miss Ctrl-Z and changes of window size between keys. */
  rl_persistent_signal_handlers = 1;
  rl_variable_bind("show-all-if-ambiguous", "on");
  rl_variable_bind("revert-all-at-newline", "on");
  rl_bind_key_in_map('\t', indent_or_complete, emacs_standard_keymap);
  rl_bind_key_in_map('\t', indent_or_complete, vi_insertion_keymap);
  completion_start();
  rl_initialize();
  return true;
}

static void finish_line(char *line) {
  finished_line = line;
  is_reading = false;
  rl_callback_handler_remove();
}

/* Starts reading a line, and restores the shell's own handler of Ctrl-C afterwards. Readline's
 * handler would leave the cursor in the middle of the line. */
static void begin_line(const char *prompt) {
  sigset_t control_c, mask;
  sigemptyset(&control_c);
  sigaddset(&control_c, SIGINT);
  sigprocmask(SIG_BLOCK, &control_c, &mask);
  struct sigaction ours;
  sigaction(SIGINT, NULL, &ours);
  rl_reset_screen_size();
  is_reading = true;
  rl_callback_handler_install(prompt, finish_line);
  sigaction(SIGINT, &ours, NULL);
  sigprocmask(SIG_SETMASK, &mask, NULL);
}

static void discard_line(void) {
  rl_callback_sigcleanup();
  rl_free_line_state();
  rl_point = rl_end;
  rl_redisplay();
  if (!interrupt_ending()) fputs("^C", stdout);
  finish_line(NULL);
}

static void handle_signals(void) {
  bool suspends = rl_pending_signal() == SIGTSTP;
  rl_check_signals();
  if (suspends) rl_forced_update_display();
}

/* Reads key by key, since readline() would continue reading after Ctrl-C. The wait for a key has a
 * timeout, because a signal may arrive just before the wait, or go to a thread of the driver. */
static char *read_with_readline(const char *prompt) {
  enum { MILLISECONDS = 100 };
  begin_line(prompt);
  while (is_reading) {
    bool has_key = !interrupt_happened() && has_input_within(MILLISECONDS);
    handle_signals();
    if (interrupt_happened())
      discard_line();
    else if (has_key)
      rl_callback_read_char();
  }
  return finished_line;
}

/* Reads through stdio, so that io.read gets the lines that follow. */
static char *read_plain(const char *prompt, size_t *length) {
  char *line = NULL;
  size_t capacity = 0;
  fputs(prompt, stdout);
  fflush(stdout);
  clearerr(stdin);
  ssize_t count = getline(&line, &capacity, stdin);
  if (count > 0) *length = (size_t)count - (line[count - 1] == '\n');
  if (count > 0) return line;
  free(line);
  return NULL;
}

bool line_push(lua_State *L, const char *prompt) {
  size_t length = 0;
  char *line = uses_readline ? read_with_readline(prompt) : read_plain(prompt, &length);
  if (!line) {
    /* Readline ends the last line itself when it turns bracketed paste off. */
    if (!uses_readline || interrupt_happened() || !has_bracketed_paste()) putchar('\n');
    return false;
  }
  lua_pushlstring(L, line, uses_readline ? strlen(line) : length);
  free(line);
  return true;
}
