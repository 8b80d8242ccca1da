/* The REPL: how values print. */
#include "tests/shell/terminal.h"

#include <sys/ioctl.h>

static void tables_print_in_luas_notation(void **state) {
  Terminal *t = start(state);
  SAYS(t, "{}", "{}\n");
  SAYS(t, "{1, 2.0, 'a\\n', {true}, z = 1, a = 2, ['end'] = 3, [7] = 4}",
       "{1, 2.0, \"a\\n\", {true}, [7] = 4, a = 2, [\"end\"] = 3, z = 1}\n");
  SAYS(t, "{1, nil, 3, [false] = 0, [{}] = 1}", "{1, [false] = 0, [3] = 3, [{}] = 1}\n");
  SAYS(t, "{gpu.select, function(a, ...) end}",
       "{function gpu.select, function(a, ...) at stdin:1}\n");
}

static void a_string_has_quotes_only_if_it_needs_them(void **state) {
  Terminal *t = start(state);
  SAYS(t, "'two\\nlines\\n'", "two\nlines\n");
  SAYS(t, "'', ' ', '\\27[2J', '\\255'", "\"\"\t\" \"\t\"\\x1B[2J\"\t\"\\xFF\"\n");
  SAYS(t, "{'\\u{e9}'}", "{\"\u00e9\"}\n");
  MENTIONS(t, "('x'):rep(1e7)", "x... (10000000 bytes)\n");
}

static void resize(const Terminal *terminal, unsigned short columns) {
  struct winsize size = {.ws_row = 24, .ws_col = columns};
  assert_int_equal(ioctl(terminal->fd, TIOCSWINSZ, &size), 0);
}

static void tables_fit_the_window_as_it_is_now(void **state) {
  Terminal *t = start(state);
  SAYS(t, "t = {name = 'select', sizes = {100, 200, 300, 400, 500}}", "");
  SAYS(t, "t", "{name = \"select\", sizes = {100, 200, 300, 400, 500}}\n");
  resize(t, 40);
  SAYS(t, "t", "{\n  name = \"select\",\n  sizes = {100, 200, 300, 400, 500}\n}\n");
  resize(t, 20);
  SAYS(t, "t", "{\n  name = \"select\",\n  sizes = {\n    100, 200, 300,\n    400, 500\n  }\n}\n");
  resize(t, 0);
  MENTIONS(t, "t", "{name = ");
}

static void cyclic_deep_and_huge_tables_are_cut_short(void **state) {
  Terminal *t = start(state);
  SAYS(t, "shared = {} t = {shared, shared} t.me = t; t", "{{}, {}, me = <cycle>}\n");
  SAYS(t, "t = {} for i = 1, 1e5 do t = {t} end; t", "{{{{{{{...}}}}}}}\n");
  MENTIONS(t, "t = {} for i = 1, 1e6 do t[i] = i end; t", " 100, ... (999900 more)\n}\n");
  MENTIONS(t, "t = {} for i = 1, 1e5 do t[-i] = i end; t", "... (99900 more)\n}\n");
  SAYS(t, "t = 0 for _ = 1, 9 do local u = {} for i = 1, 50 do u[i] = t end t = u end", "");
  assert_in_range(strlen(enter(t, "t")), 1000, 50000);
  MENTIONS(t, "_G", "_G = <cycle>");
  MENTIONS(t, "('x'):rep(500):byte(1, -1)", "120\t... (400 more)\n");
}

static void a_wide_table_met_many_times_is_cut_short(void **state) {
  Terminal *t = start(state);
  SAYS(t, "wide = {} for i = 1, 1e5 do wide['k' .. i] = i end", "");
  SAYS(t, "t = {} for i = 1, 100 do t[i] = wide end", "");
  MENTIONS(t, "t", "... (99980 more)");
}

static void only_tostring_is_called_and_its_failure_is_contained(void **state) {
  Terminal *t = start(state);
  SAYS(t, "function as(f) return setmetatable({}, {__tostring = f, __metatable = 1}) end", "");
  SAYS(t, "{as(function() return 'ab' end)}", "{ab}\n");
  SAYS(t, "bad = as(function() error('no', 0) end)", "");
  SAYS(t, "{1, bad}", "{1, <cannot be shown: no>}\n");
  MENTIONS(t, "bad", "no\n");
  SAYS(t, "rawequal(_, bad)", "true\n");
  MENTIONS(t, "as(function() return {} end)", "must return a string");
  SAYS(t, "setmetatable({1}, {__index = error, __pairs = error, __len = error, __eq = error})",
       "{1}\n");
}

static void buffers_and_iterators_print_their_ends(void **state) {
  Terminal *t = start_on_device(state);
  SAYS(t, "x = gpu.buffer('i32', {1, 2}); {x, n = #x}", "{i32[2] {1, 2}, n = 2}\n");
  SAYS(t, "gpu.counting()", "i64[unbounded] {0, 1, 2, ...}\n");
  SAYS(t, "x:free(); x", "i32 buffer (freed)\n");
  SAYS(t, "gpu.counting():take(2^40)",
       "i64[1099511627776] {0, 1, 2, ..., 1099511627773, 1099511627774, 1099511627775}\n");
}

static void a_buffer_of_2_to_the_30_prints_six_items(void **state) {
  Terminal *t = start_on_device(state);
  SAYS(t, "x = gpu.buffer('u8', 2^30) x[#x - 1] = 7", "");
  SAYS(t, "x", "u8[1073741824] {0, 0, 0, ..., 0, 0, 7}\n");
}

static const char *session_under(Terminal *terminal, const char *const *settings) {
  stop(terminal);
  launch(terminal, settings);
  expect(terminal, PROMPT);
  press(terminal, "{6 * 7}\nerror('bo' .. 'om', 0)\nexit\n");
  assert_int_equal(final_status(terminal), 0);
  return text_string(&terminal->output);
}

static void colour_needs_a_terminal_that_has_it_and_no_refusal(void **state) {
  const char *output = session_under(*state, (const char *[]){"TERM", "xterm", NULL});
  assert_has(output, "\033[1;32m" PROMPT "\033[0m");
  assert_has(output, "{\033[36m42\033[0m}");
  assert_has(output, "\033[31mboom\033[0m");
  output = session_under(*state, (const char *[]){"TERM", "xterm", "NO_COLOR", "1", NULL});
  assert_has(output, "{42}");
  assert_lacks(output, "\033[0m");
  assert_lacks(session_under(*state, NULL), "\033");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(tables_print_in_luas_notation),
      REPL_TEST(a_string_has_quotes_only_if_it_needs_them),
      REPL_TEST(tables_fit_the_window_as_it_is_now),
      REPL_TEST(cyclic_deep_and_huge_tables_are_cut_short),
      REPL_TEST(a_wide_table_met_many_times_is_cut_short),
      REPL_TEST(only_tostring_is_called_and_its_failure_is_contained),
      REPL_TEST(buffers_and_iterators_print_their_ends),
      REPL_TEST(a_buffer_of_2_to_the_30_prints_six_items),
      REPL_TEST(colour_needs_a_terminal_that_has_it_and_no_refusal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
