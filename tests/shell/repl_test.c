/* The REPL, as seen through a pseudo-terminal. */
#include "kernels/support/text.h"

#include <poll.h>
#include <pty.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* Only a hung program makes a test wait this long. */
enum { PATIENCE_MS = 120000 };

static const char prompt[] = "gpush> ";
static const char next_prompt[] = "...> ";
static const char control_d[] = "\004";

typedef struct Terminal {
  int fd;
  pid_t child;
  Text output;
  size_t matched; /* The output before this has been expected already. */
} Terminal;

static bool read_more(Terminal *terminal) {
  char bytes[256];
  struct pollfd readable = {.fd = terminal->fd, .events = POLLIN};
  if (poll(&readable, 1, PATIENCE_MS) != 1) return false;
  ssize_t length = read(terminal->fd, bytes, sizeof bytes);
  if (length > 0) text_append(&terminal->output, bytes, (size_t)length);
  return length > 0;
}

/* After a new prompt nothing more will come, so a failing test need not wait. */
static bool is_prompting(const Terminal *terminal) {
  const char *last_line = strrchr(text_string(&terminal->output) + terminal->matched, '\n');
  return last_line && strcmp(last_line + 1, prompt) == 0;
}

static void expect(Terminal *terminal, const char *text) {
  do {
    const char *output = text_string(&terminal->output);
    const char *found = strstr(output + terminal->matched, text);
    if (!found) continue;
    terminal->matched = (size_t)(found - output) + strlen(text);
    return;
  } while (!is_prompting(terminal) && read_more(terminal));
  fail_msg("no '%s' at the end of:\n%s", text, text_string(&terminal->output));
}

/* Waits for the prompt first: keys that come before it meet a terminal in another mode. */
static void type_at(Terminal *terminal, const char *awaited, const char *keys) {
  expect(terminal, awaited);
  assert_int_equal(write(terminal->fd, keys, strlen(keys)), strlen(keys));
}

static void exec_gpush(void) {
  const char *program = getenv("GPUSH_TEST_PROGRAM");
  setenv("TERM", "dumb", true);
  setenv("INPUTRC", "/dev/null", true);
  execl(program ? program : "build/gpush", "gpush", (char *)NULL);
  _exit(127);
}

static int start(void **state) {
  static Terminal terminal;
  struct winsize size = {.ws_row = 24, .ws_col = 200};
  terminal = (Terminal){0};
  terminal.child = forkpty(&terminal.fd, NULL, NULL, &size);
  if (terminal.child == 0) exec_gpush();
  *state = &terminal;
  return terminal.child > 0 ? 0 : -1;
}

static int stop(void **state) {
  Terminal *terminal = *state;
  if (terminal->child > 0 && kill(terminal->child, SIGKILL) == 0) waitpid(terminal->child, NULL, 0);
  close(terminal->fd);
  text_free(&terminal->output);
  return 0;
}

static void expressions_print_through_tostring(void **state) {
  type_at(*state, prompt, "6 * 7, nil, ('a'):rep(3)\n");
  expect(*state, "42\tnil\taaa\r\n");
  type_at(*state, prompt, "setmetatable({}, {__tostring = function() return 'a' .. 'b' end})\n");
  expect(*state, "ab\r\n");
}

static void statements_print_nothing(void **state) {
  type_at(*state, prompt, "x = 40\n");
  type_at(*state, "x = 40\r\ngpush> ", "x + 2\n");
  expect(*state, "42\r\n");
}

static void unfinished_input_continues(void **state) {
  type_at(*state, prompt, "function twice(x) -- a comment\n");
  type_at(*state, next_prompt, "\treturn 2 * x\n");
  type_at(*state, next_prompt, "end\n");
  type_at(*state, prompt, "2 +\n");
  type_at(*state, next_prompt, "twice(20)\n");
  expect(*state, "42\r\n");
}

static void errors_do_not_end_it(void **state) {
  type_at(*state, prompt, "error('bo' .. 'om')\n");
  expect(*state, "stdin:1: boom");
  type_at(*state, prompt, "x = = 1\n");
  expect(*state, "unexpected symbol");
  type_at(*state, prompt, "setmetatable({}, {__tostring = function() error('a' .. 'b') end})\n");
  expect(*state, "stdin:1: ab");
  type_at(*state, prompt, "6 * 7\n");
  expect(*state, "42\r\n");
}

static void a_device_fault_is_raised_by_its_own_line(void **state) {
  type_at(*state, prompt, "y = gpu.copy(gpu.counting():transform('1//x'), gpu.buffer('i8', 4))\n");
  expect(*state, "by zero");
  type_at(*state, prompt, "gpu.buffer('i32', {6})[0] * 7\n");
  expect(*state, "42\r\n");
}

static void earlier_lines_can_be_recalled(void **state) {
  type_at(*state, prompt, "6 * 7\n");
  type_at(*state, prompt, "\020 * 10\n"); /* Ctrl-P */
  expect(*state, "420\r\n");
}

static void control_d_drops_unfinished_input(void **state) {
  type_at(*state, prompt, "if true then\n");
  type_at(*state, next_prompt, control_d);
  expect(*state, "'end' expected");
  expect(*state, prompt);
}

static void control_d_ends_it_with_success(void **state) {
  Terminal *terminal = *state;
  int status = -1;
  type_at(terminal, prompt, "error()\n");
  type_at(terminal, prompt, control_d);
  while (read_more(terminal)) continue;
  assert_int_equal(waitpid(terminal->child, &status, 0), terminal->child);
  terminal->child = 0;
  assert_int_equal(status, 0);
}

#define REPL_TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(expressions_print_through_tostring),
      REPL_TEST(statements_print_nothing),
      REPL_TEST(unfinished_input_continues),
      REPL_TEST(errors_do_not_end_it),
      REPL_TEST(a_device_fault_is_raised_by_its_own_line),
      REPL_TEST(earlier_lines_can_be_recalled),
      REPL_TEST(control_d_drops_unfinished_input),
      REPL_TEST(control_d_ends_it_with_success),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
