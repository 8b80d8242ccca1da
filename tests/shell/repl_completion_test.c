/* The REPL: what Tab does. */
#include "tests/shell/terminal.h"

/* F2 completes like Tab, but keys that follow it at once do not make it look pasted. F3 then prints
 * the line between << and >> instead of running it. */
static const char inputrc[] = "\"\\eOQ\": complete\n"
                              "set bell-style none\n"
                              "set comment-begin \"io.write('<<', [==[\"\n"
                              "\"\\eOR\": \"\\C-e]==], '>>\\\\n');\\e#\"\n";

static Terminal *start_completing(void **state) {
  write_in_home(*state, "inputrc", inputrc);
  start_with(*state, (const char *[]){"INPUTRC", "inputrc", NULL});
  return *state;
}

/* Returns the list of candidates, if there is one, and then the line between << and >>. */
static const char *complete(Terminal *terminal, const char *typed) {
  press(terminal, typed);
  press(terminal, "\033OQ\033OR");
  size_t start = terminal->matched;
  while (!strstr(unmatched(terminal), ">>\n")) assert_true(read_more(terminal));
  expect(terminal, ">>\n");
  await_prompt(terminal);
  return strchr(text_string(&terminal->output) + start, '\n');
}

#define BECOMES(terminal, typed, line) assert_has(complete(terminal, typed), "\n<<" line ">>")
#define STAYS(terminal, typed) BECOMES(terminal, typed, typed)

static void tab_completes_but_indents_an_empty_line(void **state) {
  Terminal *t = start(state);
  press(t, "math.maxi\t");
  expect(t, "nteger");
  SAYS(t, "", "9223372036854775807\n");
  SAYS(t, "#[[", NEXT_PROMPT);
  press(t, "\t");
  expect(t, " ");
  SAYS(t, "]]", "1\n");
}

static void globals_locals_and_keywords_complete(void **state) {
  Terminal *t = start_completing(state);
  SAYS(t, "local elements <const> = 1 offsets = 2", "");
  BECOMES(t, "1+elem", "1+elements");
  BECOMES(t, "print(offs", "print(offsets");
  BECOMES(t, "x = 'a'..offs", "x = 'a'..offsets");
  BECOMES(t, "func", "function");
  BECOMES(t, "function(value) return val", "function(value) return value");
  BECOMES(t, "%ti", "%timeit");
  BECOMES(t, "%ins", "%inspect");
  BECOMES(t, "?select_f", "?select_flagged");
  STAYS(t, "x = 1 -- offs");
  STAYS(t, "no_such_name.fie");
}

static void fields_and_methods_complete(void **state) {
  Terminal *t = start_completing(state);
  SAYS(t, "Class = {method = print, member = 1} s = 'text'", "");
  SAYS(t, "local t = {rows = {setmetatable({own = 1}, {__index = Class})}, ['a b'] = 1}", "");
  BECOMES(t, "gpu.rando", "gpu.random");
  BECOMES(t, "t.", "t.rows");
  BECOMES(t, "t.rows[1].o", "t.rows[1].own");
  BECOMES(t, "t['rows'][1]:me", "t['rows'][1]:method");
  BECOMES(t, "s:up", "s:upper");
  BECOMES(t, "('%d'):fo", "('%d'):format");
  const char *listed = complete(t, "gpu.sel");
  assert_has(listed, "select_flagged");
  assert_has(listed, "<<gpu.select>>");
}

static void gpushs_objects_complete(void **state) {
  Terminal *t = start_completing(state);
  enter(t, "x, i = gpu.buffer('i32', 1), gpu.counting()");
  enter(t, "time = gpu.timeit(os.clock, {timeout = 0})");
  enter(t, "r = gpu.bench {quiet = true, timeout = 0, setup = function() return os.clock end}");
  BECOMES(t, "x:uni", "x:unique");
  BECOMES(t, "x.by", "x.bytes");
  STAYS(t, "x:by");
  STAYS(t, "i.by");
  BECOMES(t, "i:coll", "i:collect");
  BECOMES(t, "x:take(f(1)):red", "x:take(f(1)):reduce");
  BECOMES(t, "x:partition(f):tot", "x:partition(f):totable");
  BECOMES(t, "time:hi", "time:histogram");
  BECOMES(t, "r:pl", "r:plot");
  BECOMES(t, "r.rows[1].time.med", "r.rows[1].time.median");
}

static void strings_complete_by_their_place(void **state) {
  Terminal *t = start_completing(state);
  write_in_home(t, "old runs/first.json", "");
  BECOMES(t, "gpu.buffer(\"f3", "gpu.buffer(\"f32");
  BECOMES(t, "gpu.sizeof('(i64, bo", "gpu.sizeof('(i64, bool");
  BECOMES(t, "{T = {'i8', 'u3", "{T = {'i8', 'u32");
  BECOMES(t, "x:select(f, {impl = 'c", "x:select(f, {impl = 'cub");
  BECOMES(t, "x:reduce('s", "x:reduce('sum");
  BECOMES(t, "gpu.results('old runs/fi", "gpu.results('old runs/first.json");
  BECOMES(t, "gpu.configure {json = 'old runs/fi", "gpu.configure {json = 'old runs/first.json");
  BECOMES(t, "gpu.timeit(f, {flush = 'w", "gpu.timeit(f, {flush = 'write");
  STAYS(t, "x:select('x < bo");
}

static void options_complete_on_any_line_of_an_entry(void **state) {
  Terminal *t = start_completing(state);
  BECOMES(t, "x:select(f, {out = g(1, {}), inp", "x:select(f, {out = g(1, {}), inplace = ");
  BECOMES(t, "gpu.buffer('i32', {collectg", "gpu.buffer('i32', {collectgarbage");
  SAYS(t, "gpu.bench {name = 'a',", NEXT_PROMPT);
  press(t, "  min_s\t");
  expect(t, "amples = ");
}

static void no_code_of_the_user_runs(void **state) {
  Terminal *t = start_completing(state);
  SAYS(t, "calls = 0 function spy() calls = calls + 1 return {field = 1} end", "");
  SAYS(t, "spies = {__index = spy, __pairs = spy, __len = spy, __tostring = spy, __eq = spy}", "");
  SAYS(t, "proxy = setmetatable({real = 1}, spies) setmetatable(_G, spies)", "");
  SAYS(t, "ring = {} setmetatable(ring, {__index = ring})", "");
  BECOMES(t, "proxy.", "proxy.real");
  STAYS(t, "proxy.inner.fi");
  STAYS(t, "proxy[1].fi");
  STAYS(t, "spy().fi");
  STAYS(t, "missing.fi");
  STAYS(t, "ring.fi");
  SAYS(t, "calls", "0\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      REPL_TEST(tab_completes_but_indents_an_empty_line),
      REPL_TEST(globals_locals_and_keywords_complete),
      REPL_TEST(fields_and_methods_complete),
      REPL_TEST(gpushs_objects_complete),
      REPL_TEST(strings_complete_by_their_place),
      REPL_TEST(options_complete_on_any_line_of_an_entry),
      REPL_TEST(no_code_of_the_user_runs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
