/* The REPL: its history, init.lua and inputrc. */
#include "tests/shell/terminal.h"

#include <sys/stat.h>

#define HISTORY ".local/state/gpush/history"
#define INIT ".config/gpush/init.lua"

static void assert_file(const Terminal *terminal, const char *name, const char *want) {
  Text text = {0};
  assert_null(file_read(in_home(terminal, name).text, &text));
  assert_string_equal(text_string(&text), want);
  text_free(&text);
}

static void entries_are_saved_at_once_and_recalled_whole(void **state) {
  Terminal *t = start(state);
  SAYS(t, "#[[a", NEXT_PROMPT);
  SAYS(t, "", NEXT_PROMPT);
  SAYS(t, "\tb]] -- four", "5\n");
  SAYS(t, "6 * 7", "42\n");
  SAYS(t, CONTROL_P, "42\n");
  SAYS(t, "  ", "");
  assert_file(t, HISTORY, "#[[a\n\t\n\t\tb]] -- four\n6 * 7\n");
  stop(t);
  SAYS(start(state), CONTROL_P CONTROL_P, "5\n");
  SAYS(t, CONTROL_P CONTROL_P " * 10", "420\n");
}

static void the_history_is_private_and_under_xdg_state_home(void **state) {
  Terminal *t = *state;
  Path folder = in_home(t, "my st\u00e4te");
  start_with(t, (const char *[]){"XDG_STATE_HOME", folder.text, NULL});
  SAYS(t, "1", "1\n");
  struct stat status;
  assert_int_equal(stat(in_home(t, "my st\u00e4te/gpush/history").text, &status), 0);
  assert_int_equal(status.st_mode & (S_IRWXG | S_IRWXO), 0);
  assert_int_not_equal(access(in_home(t, HISTORY).text, F_OK), 0);
}

static void an_entry_is_saved_before_it_runs(void **state) {
  Terminal *t = start(state);
  press(t, "print('bu' .. 'sy') io.read()\n");
  expect(t, "busy");
  assert_file(t, HISTORY, "print('bu' .. 'sy') io.read()\n");
}

static void two_shells_lose_nothing_of_each_other(void **state) {
  Terminal *t = start(state), other = {.home = t->home};
  start_with(&other, NULL);
  SAYS(t, "a = 1", "");
  SAYS(&other, "b = 2", "");
  SAYS(t, "c = 3", "");
  press(&other, CONTROL_D);
  assert_int_equal(final_status(&other), 0);
  stop(&other);
  assert_file(t, HISTORY, "a = 1\nb = 2\nc = 3\n");
}

static void a_long_history_is_cut_without_harm_to_a_running_shell(void **state) {
  Terminal *t = start(state), other = {.home = t->home};
  Text all = {0}, kept = {0};
  for (int i = 1; i <= 12000; i++) text_format(&all, "%d\n", i);
  for (int i = 7001; i <= 12000; i++) text_format(&kept, "%d\n", i);
  write_in_home(t, HISTORY, text_string(&all));
  start_with(&other, NULL);
  SAYS(&other, CONTROL_P, "12000\n");
  stop(&other);
  SAYS(t, "x = 1", "");
  text_add(&kept, "x = 1\n");
  assert_file(t, HISTORY, text_string(&kept));
  text_free(&all);
  text_free(&kept);
}

static void an_unwritable_history_costs_one_notice(void **state) {
  Terminal *t = *state;
  write_in_home(t, HISTORY "/in the way", "");
  const char *const *settings[] = {NULL, (const char *[]){"XDG_STATE_HOME", "/dev/null", NULL}};
  for (int i = 0; i < COUNT_OF(settings); i++) {
    assert_has(start_with(t, settings[i]), "the history will not be saved");
    SAYS(t, "6 * 7", "42\n");
    SAYS(t, CONTROL_P, "42\n");
    stop(t);
  }
}

static void a_history_on_a_full_disk_costs_one_notice(void **state) {
  Terminal *t = *state;
  assert_null(folder_make(in_home(t, ".local/state/gpush").text));
  assert_int_equal(symlink("/dev/full", in_home(t, HISTORY).text), 0);
  MENTIONS(start(state), "1", "No space left");
  SAYS(t, "2", "2\n");
}

static void it_needs_no_home(void **state) {
  assert_lacks(start_with(*state, (const char *[]){"HOME", "", NULL}), "gpush:");
  SAYS(*state, "6 * 7", "42\n");
}

static void init_lua_runs_first(void **state) {
  Terminal *t = *state;
  write_in_home(t, INIT, "from = 'home'");
  write_in_home(t, "xdg/gpush/init.lua", "from = 'xdg' function help() return 'mine' end");
  SAYS(start(state), "from", "home\n");
  stop(t);
  Path folder = in_home(t, "xdg");
  start_with(t, (const char *[]){"XDG_CONFIG_HOME", folder.text, NULL});
  SAYS(t, "from, help()", "xdg\tmine\n");
}

static void a_broken_init_lua_is_reported_and_the_prompt_comes(void **state) {
  Terminal *t = *state;
  write_in_home(t, INIT, "x = 1\nerror('boom')");
  assert_has(start_with(t, NULL), "init.lua:2: boom");
  SAYS(t, "x", "1\n");
  stop(t);
  write_in_home(t, INIT, "x = = 1");
  assert_has(start_with(t, NULL), "init.lua:1: unexpected symbol");
  stop(t);
  write_in_home(t, INIT, "print 'busy' while true do end");
  launch(t, NULL);
  expect(t, "busy");
  press(t, CONTROL_C);
  assert_has(await_prompt(t), "interrupted!");
  SAYS(t, "6 * 7", "42\n");
}

static void inputrc_knows_the_name_gpush(void **state) {
  write_in_home(*state, "inputrc",
                "$if gpush\n\"\\C-o\": \"42\"\n$else\n\"\\C-o\": \"0\"\n$endif\n");
  start_with(*state, (const char *[]){"INPUTRC", "inputrc", NULL});
  SAYS(*state, "\017", "42\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(entries_are_saved_at_once_and_recalled_whole),
      REPL_TEST(the_history_is_private_and_under_xdg_state_home),
      REPL_TEST(an_entry_is_saved_before_it_runs),
      REPL_TEST(two_shells_lose_nothing_of_each_other),
      REPL_TEST(a_long_history_is_cut_without_harm_to_a_running_shell),
      REPL_TEST(an_unwritable_history_costs_one_notice),
      REPL_TEST(a_history_on_a_full_disk_costs_one_notice),
      REPL_TEST(it_needs_no_home),
      REPL_TEST(init_lua_runs_first),
      REPL_TEST(a_broken_init_lua_is_reported_and_the_prompt_comes),
      REPL_TEST(inputrc_knows_the_name_gpush),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
