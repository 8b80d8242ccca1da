/* Runs gpush on a pseudo-terminal, with a home folder of its own, for the tests of the REPL. */
#pragma once

#include "kernels/support/atomic_file.h"
#include "kernels/support/text.h"

#include <poll.h>
#include <pty.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define PROMPT "gpush> "
#define NEXT_PROMPT "  ...> "
#define CONTROL_C "\003"
#define CONTROL_D "\004"
#define CONTROL_P "\020"
#define PASTED(text) "\033[200~" text "\033[201~"

/* Only a hung program makes a test wait this long. */
enum { PATIENCE_MS = 120000, USUAL_COLUMNS = 80 };

typedef struct Terminal {
  int fd;
  pid_t child;
  Text output;    /* Without carriage returns. */
  size_t matched; /* How much of the output has already been matched. */
  Text answer;
  Path home;
} Terminal;

static inline bool read_more(Terminal *terminal) {
  char bytes[4096];
  struct pollfd readable = {.fd = terminal->fd, .events = POLLIN};
  if (poll(&readable, 1, PATIENCE_MS) != 1) return false;
  ssize_t length = read(terminal->fd, bytes, sizeof bytes);
  for (ssize_t i = 0; i < length; i++)
    if (bytes[i] != '\r') text_append(&terminal->output, &bytes[i], 1);
  return length > 0;
}

static inline const char *unmatched(const Terminal *terminal) {
  return text_string(&terminal->output) + terminal->matched;
}

static inline bool ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* After a new prompt nothing more will come, so a failing test need not wait. */
static inline void expect(Terminal *terminal, const char *text) {
  do {
    const char *found = strstr(unmatched(terminal), text);
    if (!found) continue;
    terminal->matched += (size_t)(found - unmatched(terminal)) + strlen(text);
    return;
  } while (!ends_with(unmatched(terminal), "\n" PROMPT) && read_more(terminal));
  fail_msg("no '%s' at the end of:\n%s", text, text_string(&terminal->output));
}

/* Wait for a prompt first: until then the terminal is not in Readline's mode. */
static inline void press(Terminal *terminal, const char *keys) {
  assert_int_equal(write(terminal->fd, keys, strlen(keys)), strlen(keys));
}

/* Returns the output up to the next prompt, including that prompt if it continues the entry. */
static inline const char *await_prompt(Terminal *terminal) {
  while (!ends_with(unmatched(terminal), PROMPT) && !ends_with(unmatched(terminal), NEXT_PROMPT))
    if (!read_more(terminal)) fail_msg("no prompt after:\n%s", text_string(&terminal->output));
  const char *answer = unmatched(terminal);
  text_free(&terminal->answer);
  text_append(&terminal->answer, answer,
              strlen(answer) - (ends_with(answer, PROMPT) ? strlen(PROMPT) : 0));
  terminal->matched = terminal->output.length;
  return text_string(&terminal->answer);
}

/* Presses the keys and Enter. A dumb terminal echoes them on one line, even a paste. */
static inline const char *enter(Terminal *terminal, const char *keys) {
  press(terminal, keys);
  press(terminal, "\n");
  expect(terminal, "\n");
  return await_prompt(terminal);
}

static inline void assert_has(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("no '%s' in:\n%s", part, text);
}

static inline void assert_lacks(const char *text, const char *part) {
  if (strstr(text, part)) fail_msg("'%s' is in:\n%s", part, text);
}

#define SAYS(terminal, keys, answer) assert_string_equal(enter(terminal, keys), answer)
#define MENTIONS(terminal, keys, part) assert_has(enter(terminal, keys), part)

static inline Path in_home(const Terminal *terminal, const char *name) {
  Path path;
  assert_null(path_format(&path, "%s/%s", terminal->home.text, name));
  return path;
}

static inline void write_in_home(const Terminal *terminal, const char *name, const char *text) {
  Path path = in_home(terminal, name), folder = path;
  *strrchr(folder.text, '/') = '\0';
  assert_null(folder_make(folder.text));
  assert_null(atomic_file_replace(path.text, text, strlen(text)));
}

static inline void exec_gpush(const Terminal *terminal, const char *const *settings) {
  const char *named = getenv("GPUSH_TEST_PROGRAM");
  char *program = realpath(named ? named : "build/gpush", NULL);
  const char *const unset[] = {"XDG_STATE_HOME", "XDG_CONFIG_HOME", "NO_COLOR", "COLUMNS", NULL};
  for (int i = 0; unset[i]; i++) unsetenv(unset[i]);
  setenv("HOME", terminal->home.text, true);
  setenv("TERM", "dumb", true);
  setenv("INPUTRC", "/dev/null", true);
  for (; settings && *settings; settings += 2) setenv(settings[0], settings[1], true);
  if (program && chdir(terminal->home.text) == 0) execl(program, "gpush", (char *)NULL);
  _exit(127);
}

/* `settings` is NULL, or the names and values of environment variables in turn, and then NULL. */
static inline void launch(Terminal *terminal, const char *const *settings) {
  struct winsize size = {.ws_row = 24, .ws_col = USUAL_COLUMNS};
  terminal->child = forkpty(&terminal->fd, NULL, NULL, &size);
  if (terminal->child == 0) exec_gpush(terminal, settings);
  assert_true(terminal->child > 0);
}

/* Returns what comes before the first prompt. */
static inline const char *start_with(Terminal *terminal, const char *const *settings) {
  launch(terminal, settings);
  return await_prompt(terminal);
}

static inline Terminal *start(void **state) {
  start_with(*state, NULL);
  return *state;
}

/* Opens the device too, so that the host back end's notice is not in later output. */
static inline Terminal *start_on_device(void **state) {
  enter(start(state), "gpu.device();");
  return *state;
}

/* Waits for the end, and returns the status as waitpid gives it. */
static inline int final_status(Terminal *terminal) {
  int status = -1;
  while (read_more(terminal)) continue;
  assert_int_equal(waitpid(terminal->child, &status, 0), terminal->child);
  terminal->child = 0;
  return status;
}

/* The home folder stays, for another launch. */
static inline void stop(Terminal *terminal) {
  if (terminal->child > 0 && kill(-terminal->child, SIGKILL) == 0)
    waitpid(terminal->child, NULL, 0);
  if (terminal->fd > 0) close(terminal->fd);
  text_free(&terminal->output);
  text_free(&terminal->answer);
  *terminal = (Terminal){.home = terminal->home};
}

static inline int make_home(void **state) {
  static Terminal terminal;
  assert_null(folder_make_temporary(&terminal.home));
  *state = &terminal;
  return 0;
}

static inline int remove_home(void **state) {
  Terminal *terminal = *state;
  stop(terminal);
  folder_remove(terminal->home.text);
  return 0;
}

#define REPL_TEST(name) cmocka_unit_test_setup_teardown(name, make_home, remove_home)
