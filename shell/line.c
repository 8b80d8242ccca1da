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

static bool is_edited, is_reading;
static char *taken;

static bool has_input_within(int milliseconds) {
  struct pollfd readable = {.fd = STDIN_FILENO, .events = POLLIN};
  int ready = poll(&readable, 1, milliseconds);
  return ready > 0 || (ready < 0 && errno != EINTR);
}

static bool marks_pastes(void) {
  const char *setting = rl_variable_value("enable-bracketed-paste");
  return setting && strcmp(setting, "on") == 0;
}

/* A terminal that does not mark pastes gives them away only by their speed. */
static bool may_be_pasted(void) { return !marks_pastes() && has_input_within(0); }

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
  is_edited = isatty(STDIN_FILENO);
  if (!is_edited) return false;
  rl_readline_name = "gpush";
  /* setenv is not safe beside the driver's threads. */
  rl_change_environment = 0;
  /* Or Ctrl-Z and a new window size would go unseen between keys. */
  rl_persistent_signal_handlers = 1;
  rl_variable_bind("show-all-if-ambiguous", "on");
  rl_variable_bind("revert-all-at-newline", "on");
  rl_bind_key_in_map('\t', indent_or_complete, emacs_standard_keymap);
  rl_bind_key_in_map('\t', indent_or_complete, vi_insertion_keymap);
  completion_start();
  rl_initialize();
  return true;
}

static void take_line(char *line) {
  taken = line;
  is_reading = false;
  rl_callback_handler_remove();
}

/* Ctrl-C stays ours: Readline's handler would leave the cursor anywhere. */
static void begin_line(const char *prompt) {
  sigset_t control_c, mask;
  sigemptyset(&control_c);
  sigaddset(&control_c, SIGINT);
  sigprocmask(SIG_BLOCK, &control_c, &mask);
  struct sigaction ours;
  sigaction(SIGINT, NULL, &ours);
  rl_reset_screen_size();
  is_reading = true;
  rl_callback_handler_install(prompt, take_line);
  sigaction(SIGINT, &ours, NULL);
  sigprocmask(SIG_SETMASK, &mask, NULL);
}

static void drop_line(void) {
  rl_callback_sigcleanup();
  rl_free_line_state();
  rl_point = rl_end;
  rl_redisplay();
  if (!interrupt_ending()) fputs("^C", stdout);
  take_line(NULL);
}

static void handle_signals(void) {
  bool suspends = rl_pending_signal() == SIGTSTP;
  rl_check_signals();
  if (suspends) rl_forced_update_display();
}

/* Key by key, since readline() itself would go on reading after Ctrl-C. The wait is bounded because
 * a signal may come just before it, or go to a driver's thread. */
static char *read_edited(const char *prompt) {
  enum { MILLISECONDS = 100 };
  begin_line(prompt);
  while (is_reading) {
    bool has_key = !interrupt_happened() && has_input_within(MILLISECONDS);
    handle_signals();
    if (interrupt_happened())
      drop_line();
    else if (has_key)
      rl_callback_read_char();
  }
  return taken;
}

/* Through stdio, so that io.read gets the lines that follow. */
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
  char *line = is_edited ? read_edited(prompt) : read_plain(prompt, &length);
  if (!line) {
    /* Readline ends the last line itself when it turns the marking of pastes off. */
    if (!is_edited || interrupt_happened() || !marks_pastes()) putchar('\n');
    return false;
  }
  lua_pushlstring(L, line, is_edited ? strlen(line) : length);
  free(line);
  return true;
}
