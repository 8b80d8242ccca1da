/* The REPL: a top-level local lasts, and means what it would in a script. */
#include "tests/shell/terminal.h"

static void locals_last_and_are_no_globals(void **state) {
  Terminal *t = start(state);
  SAYS(t, "local a, b, c = 1, 2", "");
  SAYS(t, "local d local e = 5; local f <const>, g = 6, 7 -- local h = 8", "");
  SAYS(t, "c, d = 3, 4", "");
  SAYS(t, "a, b, c, d, e, f, g, h", "1\t2\t3\t4\t5\t6\t7\tnil\n");
  SAYS(t, "_G.a, _G.c, _G.d", "nil\tnil\tnil\n");
  SAYS(t, "local print = 'mine'", "");
  SAYS(t, "_G.print(print)", "mine\n");
}

static void only_top_level_locals_last(void **state) {
  Terminal *t = start(state);
  SAYS(t, "do local a = 1 end for i = 1, 2 do local b = i end local y = 1", "");
  SAYS(t, "repeat local c = 1 until c while not y do local d end local z = 2", "");
  SAYS(t, "local f = function() local e = 1 end s = 'local g = 1' .. [=[ ]] local h ]=]", "");
  SAYS(t, "a, b, c, d, e, g, h, i", "nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\n");
  SAYS(t, "y, z, s", "1\t2\tlocal g = 1 ]] local h \n");
}

static void a_declaration_may_take_any_form(void **state) {
  Terminal *t = start(state);
  SAYS(t,
       PASTED("local a = 1e-3 + 0x1p+2 local b = 'it\\'s' local c = {\n x = 1, -- }\n}\n"
              "local d = 1\n  + 2\nlocal e = type\n'call'\nlocal f = 1 < 2 local\ng = ..."),
       "");
  SAYS(t, "a, b, c.x, d, e, f, g", "4.001\tit's\t1\t3\tstring\ttrue\tnil\n");
  SAYS(t, "local h = 1 (print)(h)", "1\n");
  SAYS(t, "local i = 2 return h + i", "3\n");
  SAYS(t, "i", "2\n");
}

static void functions_share_locals_with_later_entries(void **state) {
  Terminal *t = start(state);
  SAYS(t, "local n = 0 local function count() n = n + 1 return n end", "");
  SAYS(t, "n = 10", "");
  SAYS(t, "count(), n", "11\t11\n");
  SAYS(t, "local n = n + 100", "");
  SAYS(t, "count(), n", "12\t111\n");
  SAYS(t, "local function fact(k) return k < 2 and 1 or k * fact(k - 1) end", "");
  SAYS(t, "fact(5)", "120\n");
}

static void a_failed_declaration_leaves_the_old_local(void **state) {
  Terminal *t = start(state);
  SAYS(t, "local x = 1", "");
  SAYS(t, "local x = error('no', 0)", "no\n");
  SAYS(t, "x", "1\n");
}

static void a_constant_stays_one(void **state) {
  Terminal *t = start(state);
  SAYS(t, "local n <const>, list <const> = 5, {}", "");
  SAYS(t, "local folded <const> = 'text'", "");
  SAYS(t, "n = 6", "stdin:1: attempt to assign to const variable 'n'\n");
  SAYS(t, "n, list, folded", "5\t{}\ttext\n");
  SAYS(t, "local n = 6", "");
  SAYS(t, "n = 7; n", "7\n");
}

static void a_close_variable_lasts_until_it_is_hidden_or_the_end(void **state) {
  Terminal *t = start(state);
  SAYS(t, "function noisy(s) return setmetatable({}, {__close = function() print(s) end}) end", "");
  SAYS(t, "local a <close> = noisy 'first'", "");
  SAYS(t, "local b <close> = noisy 'second' local c <close> = nil", "");
  SAYS(t, "local a <close> = noisy 'third'", "first\n");
  SAYS(t, "local d <close> = 1", "stdin:1: variable 'd' got a non-closable value\n");
  SAYS(t, "do local e <close> = noisy 'inner' end", "inner\n");
  SAYS(t, "local f <close> = setmetatable({}, {__close = function() error('bad', 0) end})", "");
  press(t, CONTROL_D);
  assert_int_equal(final_status(t), 0);
  assert_has(unmatched(t), "bad\n");
  assert_has(unmatched(t), "third\nsecond\n");
}

static void a_device_function_reads_a_local_afresh(void **state) {
  Terminal *t = start_on_device(state);
  SAYS(t, "local x <close> = gpu.buffer('i32', {4, 9, 5})", "");
  SAYS(t, "local limit = 5 local function small(v) return v < limit end", "");
  SAYS(t, "x:select(small)", "i32[1] {4}\n");
  SAYS(t, "limit = 6", "");
  SAYS(t, "x:select(small)", "i32[2] {4, 5}\n");
}

static void there_may_be_more_locals_than_a_function_has(void **state) {
  Terminal *t = start(state);
  char line[64];
  for (int i = 1; i <= 300; i++) {
    snprintf(line, sizeof line, "local v%d = %d", i, i);
    SAYS(t, line, "");
  }
  SAYS(t, "v1 + v300", "301\n");
}

static void a_local_environment_lasts_too(void **state) {
  Terminal *t = start(state);
  SAYS(t, "local _ENV = {x = 42}", "");
  SAYS(t, "x, print", "42\tnil\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(locals_last_and_are_no_globals),
      REPL_TEST(only_top_level_locals_last),
      REPL_TEST(a_declaration_may_take_any_form),
      REPL_TEST(functions_share_locals_with_later_entries),
      REPL_TEST(a_failed_declaration_leaves_the_old_local),
      REPL_TEST(a_constant_stays_one),
      REPL_TEST(a_close_variable_lasts_until_it_is_hidden_or_the_end),
      REPL_TEST(a_device_function_reads_a_local_afresh),
      REPL_TEST(there_may_be_more_locals_than_a_function_has),
      REPL_TEST(a_local_environment_lasts_too),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
