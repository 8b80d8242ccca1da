/* The REPL: how entries run, whether they are typed or pasted. */
#include "tests/shell/terminal.h"

static void expressions_print_and_statements_do_not(void **state) {
  Terminal *t = start(state);
  SAYS(t, "6 * 7, nil, ('a'):rep(3)", "42\tnil\taaa\n");
  SAYS(t, "x = 40", "");
  SAYS(t, "x + 2 -- a comment", "42\n");
  SAYS(t, "return x", "40\n");
  SAYS(t, "nil", "nil\n");
  SAYS(t, "(function() end)()", "");
  SAYS(t, "y = 1; y + 1", "2\n");
  SAYS(t, "#'abc'", "3\n");
  SAYS(t, "", "");
  SAYS(t, "-- only a comment", "");
}

static void the_last_value_is_kept_and_a_semicolon_hides_it(void **state) {
  Terminal *t = start(state);
  SAYS(t, "6, 7", "6\t7\n");
  SAYS(t, "_ * 7;  -- hidden", "");
  SAYS(t, "misspelt", "nil\n");
  SAYS(t, "x = 1", "");
  SAYS(t, "_", "42\n");
  SAYS(t, "'a;' -- ;", "a;\n");
  SAYS(t, "local _, why = pcall(error, 'b')", "");
  SAYS(t, "why", "b\n");
  SAYS(t, "_", "b\n");
  SAYS(t, "false", "false\n");
  SAYS(t, "_", "false\n");
}

static void unfinished_input_continues(void **state) {
  Terminal *t = start(state);
  SAYS(t, "function twice(x) -- a comment", NEXT_PROMPT);
  SAYS(t, "", NEXT_PROMPT);
  SAYS(t, "\treturn 2 * x", NEXT_PROMPT);
  SAYS(t, "end", "");
  SAYS(t, "2 +", NEXT_PROMPT);
  SAYS(t, "twice(20)", "42\n");
  SAYS(t, "a,", NEXT_PROMPT);
  SAYS(t, "b = 1, 2", "");
  SAYS(t, "[[one", NEXT_PROMPT);
  SAYS(t, "?two", NEXT_PROMPT);
  SAYS(t, "%timeit three]]", "one\n?two\n%timeit three\n");
  SAYS(t, "--[[ a long", NEXT_PROMPT);
  SAYS(t, "comment ]] b", "2\n");
  SAYS(t, "'a\\z", NEXT_PROMPT);
  SAYS(t, "  b'", "ab\n");
}

static void syntax_errors_name_the_real_slip(void **state) {
  Terminal *t = start(state);
  SAYS(t, "x = = 1", "stdin:1: unexpected symbol near '='\n");
  SAYS(t, "1 + + 2", "stdin:1: unexpected symbol near '+'\n");
  SAYS(t, "n = 1 000", "stdin:1: unexpected symbol near '000'\n");
  MENTIONS(t, "1 != 2", "Lua writes ~=");
  MENTIONS(t, "function f(v) return v > 1 && v < 5 end", "Lua writes ~=, and, or");
  SAYS(t, "x = = '!' -- ||", "stdin:1: unexpected symbol near '='\n");
  MENTIONS(t, "print('open", "unfinished string");
  MENTIONS(t, "break", "break outside");
  MENTIONS(t, "end, function()", "near 'end'");
  SAYS(t, "if true then", NEXT_PROMPT);
  press(t, CONTROL_D);
  assert_has(await_prompt(t), "'end' expected");
}

static void errors_show_only_the_users_frames(void **state) {
  Terminal *t = start(state);
  SAYS(t, "error('boom')", "stdin:1: boom\n");
  SAYS(t, "function f() error('deep') end", "");
  SAYS(t, "1 + f()", "stdin:1: deep\n  stdin:1: in function 'f'\n  stdin:1: 1 + f()\n");
  SAYS(t, "error {code = 7}", "error: {code = 7}\n");
  SAYS(t, "error()", "error: nil\n");
  SAYS(t, "error(setmetatable({}, {__tostring = error}))",
       "error: a table whose __tostring fails\n");
  MENTIONS(t, "function r() return 1 + r() end r()", "stack overflow");
  SAYS(t, "6 * 7", "42\n");
}

static void a_paste_runs_as_one_block(void **state) {
  Terminal *t = start(state);
  SAYS(t, PASTED("local s = ('ab')\n\t:rep(2)\n\t:upper()\nlocal n = 7\n  % 4\n\ns, n\n"),
       "ABAB\t3\n");
  SAYS(t, PASTED("#!/usr/bin/env gpush\nfor i = 1, 2 do\n\tprint(i)\nend\n{n}"), "1\n2\n{3}\n");
  SAYS(t, PASTED("x = 1\r\ny = 2\r\nx + y;\r\n"), "");
  SAYS(t, PASTED("do goto skip end\nprint 'no'\n::skip::\n_"), "3\n");
  SAYS(t, PASTED("x = 5\nx +"), NEXT_PROMPT);
  SAYS(t, "1", "6\n");
}

static void an_error_stops_a_block_and_shows_its_line(void **state) {
  Terminal *t = start(state);
  SAYS(t, PASTED("local a = 1\nlocal b = error('boom')\nc = 3"),
       "stdin:2: boom\n  stdin:2: local b = error('boom')\n");
  SAYS(t, "a, b, c", "1\tnil\tnil\n");
  SAYS(t, PASTED("d = 1\n\n  e = = 2\n"),
       "stdin:3: unexpected symbol near '='\n  stdin:3: e = = 2\n");
  SAYS(t, "d", "nil\n");
}

static void an_unmarked_paste_runs_line_by_line_with_its_tabs(void **state) {
  Terminal *t = start(state);
  press(t, "local xpc\t= 20\nfor i = 1, 2 do\n\txpc = xpc + 11\nend\nprint(xpc .. '!')\n");
  while (!strstr(unmatched(t), "42!") && !strstr(unmatched(t), "stdin:")) assert_true(read_more(t));
  assert_lacks(unmatched(t), "stdin:");
}

static void a_pasted_transcript_runs_without_its_prompts_and_output(void **state) {
  SAYS(start(state), PASTED("gpush> x = 2\ngpush> x * 3\n6\ngpush> x +\n  ...> 5\n7\n"), "6\n7\n");
}

static void a_device_fault_is_raised_by_its_own_line(void **state) {
  Terminal *t = start_on_device(state);
  SAYS(t, "inverses, out = gpu.counting():transform('1//x'), gpu.buffer('i8', 4)", "");
  SAYS(t, "gpu.copy(inverses, out)", "stdin:1: copy: integer division of 1 by zero\n");
  MENTIONS(t, PASTED("x = 1\ny = gpu.copy(inverses, out)\nx = 2"), "stdin:2: copy: integer");
  MENTIONS(t, "gpu.copy(inverses, out) error('too')", "stdin:1: too\nstdin:1: copy: integer");
  SAYS(t, "gpu.buffer('i32', {6})[0] * 7", "42\n");
}

static void help_comes_by_name_and_by_value(void **state) {
  Terminal *t = start_on_device(state);
  const char *const asking[] = {"?select",   "select?",          " ? gpu.select ",
                                "?x:select", "help(gpu.select)", "help 'select'"};
  for (int i = 0; i < COUNT_OF(asking); i++) MENTIONS(t, asking[i], "gpu.select(");
  MENTIONS(t, "?select", "inplace");
  MENTIONS(t, "?selcet", "'select'");
  SAYS(t, "local x = gpu.buffer('i32', 1)", "");
  MENTIONS(t, "?x", "Buffer");
  MENTIONS(t, "help(x)", "Buffer");
  const char *const touring[] = {"help", "help()", "?"};
  for (int i = 0; i < COUNT_OF(touring); i++) MENTIONS(t, touring[i], "%timeit");
}

static void timeit_shows_time_bandwidth_and_a_histogram(void **state) {
  Terminal *t = start_on_device(state);
  SAYS(t, "gpu.configure {timeout = 0.05} local x = gpu.buffer('i32', 1000)", "");
  const char *answer = enter(t, "%timeit gpu.fill(x, 7)");
  assert_has(answer, "B/s");
  assert_has(answer, " samples");
  assert_true(strstr(answer, "s +#") || strstr(answer, "s \u2524\u2588"));
  SAYS(t, "x[0], _.bytes", "7\t4000\n");
  MENTIONS(t, PASTED("n = 0\n%timeit local kept = 1 n = n + 1\nm = n"), " samples");
  SAYS(t, "m > 3, kept", "true\tnil\n");
  SAYS(t, "function work() gpu.fill(x, 8) end", "");
  MENTIONS(t, "%timeit work", "B/s");
}

static void timeit_refuses_what_it_cannot_time(void **state) {
  Terminal *t = start_on_device(state);
  MENTIONS(t, "%timeit", "needs something to time");
  MENTIONS(t, "%time 1", "did you mean '%timeit'?");
  MENTIONS(t, "%timeit 1 + + 1", "near '+'");
  MENTIONS(t, "%timeit gpu.counting():take(3)", "only builds an iterator");
  SAYS(t, "%timeit error(", NEXT_PROMPT);
  MENTIONS(t, "'boom')", "stdin:1: boom");
}

#define SWEEP                                                                                      \
  "gpu.bench {name = 'tiny', axes = {{N = {1, 2}}}, timeout = 0, setup = function() return "       \
  "os.clock end}"

static void a_sweep_shows_its_progress_and_its_table_once(void **state) {
  Terminal *t = start_on_device(state);
  const char *answer = enter(t, SWEEP);
  assert_has(answer, "[....................] 0/2  tiny N=1");
  assert_has(answer, "[##########..........] 1/2, about ");
  assert_has(answer, "    ## tiny");
  assert_lacks(strstr(answer, "## tiny") + 1, "## tiny");
  MENTIONS(t, "_", "## tiny");
  SAYS(t, "gpu.configure {quiet = true}", "");
  SAYS(t, "#" SWEEP ".rows", "2\n");
}

static void it_outlives_the_loss_of_standard_globals(void **state) {
  Terminal *t = start(state);
  SAYS(t, "type, select, table, print, io, load, tostring, gpu = 'i32', 1", "");
  SAYS(t, "{type, select}", "{\"i32\", 1}\n");
  SAYS(t, "setmetatable(_G, {__index = error, __newindex = error});", "");
  SAYS(t, "6 * 7", "42\n");
}

static void control_d_and_exit_end_it_with_success(void **state) {
  const char *const endings[] = {CONTROL_D, "exit\n", "quit()\n"};
  for (int i = 0; i < COUNT_OF(endings); i++) {
    enter(start(state), "error()");
    press(*state, endings[i]);
    assert_int_equal(final_status(*state), 0);
    stop(*state);
  }
  SAYS(start(state), "exit = 1", "");
  SAYS(*state, "exit", "1\n");
  press(*state, "os.exit(7)\n");
  assert_int_equal(WEXITSTATUS(final_status(*state)), 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(expressions_print_and_statements_do_not),
      REPL_TEST(the_last_value_is_kept_and_a_semicolon_hides_it),
      REPL_TEST(unfinished_input_continues),
      REPL_TEST(syntax_errors_name_the_real_slip),
      REPL_TEST(errors_show_only_the_users_frames),
      REPL_TEST(a_paste_runs_as_one_block),
      REPL_TEST(an_error_stops_a_block_and_shows_its_line),
      REPL_TEST(an_unmarked_paste_runs_line_by_line_with_its_tabs),
      REPL_TEST(a_pasted_transcript_runs_without_its_prompts_and_output),
      REPL_TEST(a_device_fault_is_raised_by_its_own_line),
      REPL_TEST(help_comes_by_name_and_by_value),
      REPL_TEST(timeit_shows_time_bandwidth_and_a_histogram),
      REPL_TEST(timeit_refuses_what_it_cannot_time),
      REPL_TEST(a_sweep_shows_its_progress_and_its_table_once),
      REPL_TEST(it_outlives_the_loss_of_standard_globals),
      REPL_TEST(control_d_and_exit_end_it_with_success),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
