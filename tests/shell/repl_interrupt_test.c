/* The REPL: Ctrl-C and other signals. */
#include "tests/shell/terminal.h"

#include <glob.h>
#include <sys/stat.h>

static void prepare(Terminal *terminal) {
  SAYS(terminal, "local kept = 42 function busy() print('bu' .. 'sy') end", "");
  SAYS(terminal, "function spin() busy() while true do end end", "");
}

/* The line prints "busy" once it is under way. */
static void begin(Terminal *terminal, const char *line) {
  press(terminal, line);
  press(terminal, "\n");
  expect(terminal, "\nbusy\n");
}

static void assert_interrupted(Terminal *terminal) {
  press(terminal, CONTROL_C);
  assert_has(await_prompt(terminal), "\ninterrupted!\n");
  SAYS(terminal, "kept", "42\n");
}

static void interrupt(Terminal *terminal, const char *line) {
  begin(terminal, line);
  assert_interrupted(terminal);
}

static void it_drops_what_was_typed_but_the_history_has_it(void **state) {
  Terminal *t = start(state);
  SAYS(t, "x = 40 +", NEXT_PROMPT);
  press(t, "half a line");
  expect(t, "half a line");
  for (int i = 0; i < 5; i++) {
    press(t, CONTROL_C);
    assert_string_equal(await_prompt(t), "^C\n");
  }
  SAYS(t, "x", "nil\n");
  SAYS(t, CONTROL_P CONTROL_P " 2; x", "42\n");
  press(t, CONTROL_D);
  assert_int_equal(final_status(t), 0);
}

static void it_interrupts_lua_wherever_that_runs(void **state) {
  Terminal *t = start(state);
  prepare(t);
  interrupt(t, "spin()");
  interrupt(t, "coroutine.wrap(spin)()");
  interrupt(t, "while true do coroutine.resume(coroutine.create(spin)) end");
  interrupt(t, "coroutine.wrap(function() coroutine.resume(coroutine.create(spin)) end)()");
  interrupt(t,
            "busy() for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) "
            "do end");
  interrupt(t, "{setmetatable({}, {__tostring = spin})}");
  interrupt(t, "%timeit spin()");
  interrupt(t, "local before = 1 spin()");
  SAYS(t, "before", "1\n");
}

static void the_first_press_can_be_caught_and_the_second_cannot(void **state) {
  Terminal *t = start(state);
  prepare(t);
  begin(t, "print(pcall(spin))");
  press(t, CONTROL_C);
  assert_has(await_prompt(t), "false\tinterrupted!\n");
  begin(t, "while true do pcall(function() while true do pcall(coroutine.wrap(spin)) end end) end");
  press(t, CONTROL_C);
  expect(t, "busy\n");
  /* Presses within a tenth of a second count as one. */
  poll(NULL, 0, 200);
  assert_interrupted(t);
  SAYS(t, "pcall(error, 'as ever')", "false\tas ever\n");
}

static void assert_device_works(Terminal *terminal) {
  SAYS(terminal, "gpu.sequence(x, kept)", "i32[4] {42, 43, 44, 45}\n");
}

static void assert_timer_works(Terminal *terminal) {
  assert_device_works(terminal);
  SAYS(terminal, "gpu.timeit(function() gpu.sequence(x) end, {timeout = 0}).median > 0", "true\n");
}

#define ON_HOST "gpu.configure {backend = 'host'}"
#define CAN_TIME "not gpu.device().name:find('SIMT shim')"

/* On a GPU the gate is closed while the ninth run queues its work. */
static void interrupt_measurements(Terminal *terminal) {
  prepare(terminal);
  SAYS(terminal, "x, endless = gpu.buffer('i32', 4), {min_samples = 1e15, timeout = 1e9}", "");
  SAYS(terminal, "function work() gpu.sequence(x) n = n + 1 if n == 9 then ninth() end end", "");
  interrupt(terminal, "n, ninth = 0, spin gpu.timeit(work, endless)");
  assert_timer_works(terminal);
  interrupt(terminal, "n, ninth = 0, busy gpu.timeit(work, endless)");
  assert_timer_works(terminal);
}

static void it_interrupts_a_measurement_on_the_host(void **state) {
  SAYS(start(state), ON_HOST, "");
  interrupt_measurements(*state);
}

static void skip_unless(Terminal *terminal, const char *condition) {
  if (strcmp(enter(terminal, condition), "true\n") != 0) skip();
}

static void it_interrupts_a_measurement_on_a_gpu(void **state) {
  skip_unless(start_on_device(state), "gpu.device().backend == 'cuda' and " CAN_TIME);
  interrupt_measurements(*state);
}

static void it_interrupts_a_sweep_which_keeps_its_finished_states(void **state) {
  Terminal *t = start_on_device(state);
  skip_unless(t, CAN_TIME);
  prepare(t);
  SAYS(t, "function setup(p) return p.N == 1 and os.clock or function() print() spin() end end",
       "");
  begin(t, "gpu.bench {name = 'cut', axes = {{N = {1, 2}}}, timeout = 0, setup = setup}");
  press(t, CONTROL_C);
  assert_has(await_prompt(t), "## cut");
  press(t, CONTROL_D);
  assert_int_equal(final_status(t), 0);
}

static void it_interrupts_a_compile_which_can_then_be_repeated(void **state) {
  Terminal *t = *state;
  write_in_home(t, "c++",
                "#!/bin/sh\n"
                "if [ \"$1\" = --version ] || [ -e \"$HOME/tried\" ]; then exec c++ \"$@\"; fi\n"
                ": >\"$HOME/tried\"; echo busy >/dev/tty; exec sleep 600\n");
  Path compiler = in_home(t, "c++"), cache = in_home(t, "cache");
  assert_int_equal(chmod(compiler.text, S_IRWXU), 0);
  start_with(t, (const char *[]){"GPUSH_CXX", compiler.text, "GPUSH_CACHE_DIR", cache.text, NULL});
  SAYS(t, ON_HOST, "");
  prepare(t);
  interrupt(t, "x = gpu.buffer('i32', {0, 0, 0, 0}) gpu.sequence(x, kept)");
  assert_device_works(t);
}

/* Whether a program of this name runs on the terminal. */
static bool is_running(const Terminal *terminal, const char *name) {
  glob_t files = {0};
  bool found = false;
  glob("/proc/[0-9]*/comm", 0, NULL, &files);
  for (size_t i = 0; i < files.gl_pathc && !found; i++) {
    Text text = {0};
    error_free(file_read(files.gl_pathv[i], &text));
    pid_t process = (pid_t)strtol(files.gl_pathv[i] + strlen("/proc/"), NULL, 10);
    found =
        strncmp(text_string(&text), name, strlen(name)) == 0 && getsid(process) == terminal->child;
    text_free(&text);
  }
  globfree(&files);
  return found;
}

/* The shim is enough, since nvcc is interrupted before CUB can run. */
static void it_interrupts_nvcc_on_a_gpu(void **state) {
  enum { STEP_MS = 20 };
  Terminal *t = *state;
  Path cache = in_home(t, "cache");
  start_with(t, (const char *[]){"GPUSH_CACHE_DIR", cache.text, NULL});
  enter(t, "gpu.device();");
  skip_unless(t, "gpu.impls()[1] == 'cub'");
  prepare(t);
  begin(t, "x = gpu.buffer('i32', 4) busy() x:select('x < 2', {impl = 'cub'})");
  /* cicc is the longest of nvcc's steps. */
  for (int waited = 0; !is_running(t, "cicc"); waited += STEP_MS) {
    struct pollfd readable = {.fd = t->fd, .events = POLLIN};
    if (poll(&readable, 1, STEP_MS) == 1) assert_true(read_more(t));
    assert_lacks(unmatched(t), PROMPT);
    assert_true(waited < PATIENCE_MS);
  }
  assert_interrupted(t);
  assert_device_works(t);
}

static void the_third_unanswered_press_ends_it(void **state) {
  Terminal *t = start(state);
  prepare(t);
  begin(t, "setmetatable({}, {__gc = spin}) collectgarbage()");
  /* Quick presses can merge into one signal, so keep pressing until the terminal closes. */
  struct pollfd closed = {.fd = t->fd};
  while (write(t->fd, CONTROL_C, 1) == 1 && poll(&closed, 1, 50) == 0) continue;
  int status = final_status(t);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

static void sigterm_at_the_prompt_restores_the_terminal(void **state) {
  Terminal *t = start(state);
  SAYS(t, "local x <close> = setmetatable({}, {__close = function() print 'closed' end})", "");
  struct termios modes;
  assert_int_equal(kill(t->child, SIGTERM), 0);
  assert_int_equal(WEXITSTATUS(final_status(t)), 128 + SIGTERM);
  assert_has(unmatched(t), "closed");
  assert_int_equal(tcgetattr(t->fd, &modes), 0);
  assert_true(modes.c_lflag & ECHO);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(it_drops_what_was_typed_but_the_history_has_it),
      REPL_TEST(it_interrupts_lua_wherever_that_runs),
      REPL_TEST(the_first_press_can_be_caught_and_the_second_cannot),
      REPL_TEST(it_interrupts_a_measurement_on_the_host),
      REPL_TEST(it_interrupts_a_measurement_on_a_gpu),
      REPL_TEST(it_interrupts_a_sweep_which_keeps_its_finished_states),
      REPL_TEST(it_interrupts_a_compile_which_can_then_be_repeated),
      REPL_TEST(it_interrupts_nvcc_on_a_gpu),
      REPL_TEST(the_third_unanswered_press_ends_it),
      REPL_TEST(sigterm_at_the_prompt_restores_the_terminal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
