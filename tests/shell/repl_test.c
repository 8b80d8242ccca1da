/* The REPL, as seen through a pseudo-terminal. */
#include "kernels/support/files.h"
#include "kernels/support/text.h"

#include <poll.h>
#include <pty.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* Only a hung program makes a test wait this long. */
enum { PATIENCE_MS = 120000 };

static const char prompt[] = "gpush> ";
static const char next_prompt[] = "...> ";
static const char control_c[] = "\003";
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

static int final_status(Terminal *terminal) {
  int status = -1;
  while (read_more(terminal)) continue;
  assert_int_equal(waitpid(terminal->child, &status, 0), terminal->child);
  terminal->child = 0;
  return status;
}

static void control_d_ends_it_with_success(void **state) {
  type_at(*state, prompt, "error()\n");
  type_at(*state, prompt, control_d);
  assert_int_equal(final_status(*state), 0);
}

static void control_c_drops_what_was_typed(void **state) {
  type_at(*state, prompt, "if true then\n");
  type_at(*state, next_prompt, "half a line");
  type_at(*state, "half a line", control_c);
  type_at(*state, prompt, control_c);
  type_at(*state, prompt, "6 * 7\n");
  expect(*state, "42\r\n");
  type_at(*state, prompt, control_d);
  assert_int_equal(final_status(*state), 0);
}

/* Each line prints "busy" once it is under way. */
static void control_c_interrupts(Terminal *terminal, const char *line) {
  type_at(terminal, prompt, line);
  type_at(terminal, "busy", control_c);
  expect(terminal, "interrupted!");
  type_at(terminal, prompt, "#gpu.timeit(os.clock, {timeout = 0}).samples * 14\n");
  expect(terminal, "42\r\n");
}

static void control_c_interrupts_lua(void **state) {
  control_c_interrupts(*state, "print('bu' .. 'sy') while true do end\n");
}

static void control_c_interrupts_a_measurement(void **state) {
  type_at(*state, prompt, "n = 0 function work() n = n + 1 if n == 9 then say() end end\n");
  type_at(*state, prompt, "function say() print('bu' .. 'sy') end\n");
  control_c_interrupts(*state, "gpu.timeit(work, {min_samples = 1e15, timeout = 1e9})\n");
}

static void control_c_interrupts_a_compile(void **state) {
  type_at(*state, prompt, "gpu.configure {backend = 'host'} gpu.clear_all_caches()\n");
  control_c_interrupts(*state, "gpu.sequence(gpu.buffer('i32', 4))\n");
}

static void the_third_unanswered_control_c_ends_it(void **state) {
  Terminal *terminal = *state;
  type_at(terminal, prompt, "function spin() print('bu' .. 'sy') while true do end end\n");
  type_at(terminal, prompt, "setmetatable({}, {__gc = spin}) collectgarbage()\n");
  expect(terminal, "busy");
  /* Presses that come together merge into one signal, so they go on until the terminal closes. */
  struct pollfd closed = {.fd = terminal->fd};
  while (write(terminal->fd, control_c, 1) == 1 && poll(&closed, 1, 50) == 0) continue;
  int status = final_status(terminal);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

static const char sweep[] = "r = gpu.bench {name = 'tiny', axes = {{N = {1, 2}}}, timeout = 0, "
                            "setup = function() return os.clock end}\n";

static void a_sweep_shows_its_progress(void **state) {
  type_at(*state, prompt, sweep);
  expect(*state, "[....................] 0/2  tiny N=1");
  expect(*state, "[##########..........] 1/2, about ");
  expect(*state, " left  tiny N=2");
  expect(*state, "    \r## tiny");
}

static void a_quiet_sweep_does_not(void **state) {
  Terminal *terminal = *state;
  type_at(terminal, prompt, "gpu.configure {quiet = true}\n");
  type_at(terminal, prompt, sweep);
  type_at(terminal, prompt, "#r.rows * 21\n");
  expect(terminal, "42\r\n");
  assert_null(strstr(text_string(&terminal->output), "0/2"));
}

static Path compiler_folder;

static int start_with_endless_compiler(void **state) {
  static const char script[] = "#!/bin/sh\necho busy >/dev/tty\nexec sleep 600\n";
  Path compiler;
  assert_null(folder_make_temporary(&compiler_folder));
  assert_null(path_format(&compiler, "%s/c++", compiler_folder.text));
  assert_null(file_replace(compiler.text, script, strlen(script)));
  assert_int_equal(chmod(compiler.text, S_IRWXU), 0);
  setenv("GPUSH_CXX", compiler.text, true);
  int status = start(state);
  unsetenv("GPUSH_CXX");
  return status;
}

static int stop_and_remove_compiler(void **state) {
  folder_remove(compiler_folder.text);
  return stop(state);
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
      REPL_TEST(control_c_drops_what_was_typed),
      REPL_TEST(control_c_interrupts_lua),
      REPL_TEST(control_c_interrupts_a_measurement),
      REPL_TEST(the_third_unanswered_control_c_ends_it),
      REPL_TEST(a_sweep_shows_its_progress),
      REPL_TEST(a_quiet_sweep_does_not),
      cmocka_unit_test_setup_teardown(control_c_interrupts_a_compile, start_with_endless_compiler,
                                      stop_and_remove_compiler),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
