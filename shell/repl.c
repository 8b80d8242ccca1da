/* Reads entries, and hands them to bindings/lua/repl/session.lua. */
#include "shell/repl.h"

#include "bindings/core/embedded.h"
#include "kernels/support/text.h"
#include "shell/call.h"
#include "shell/completion.h"
#include "shell/history.h"
#include "shell/interrupt.h"
#include "shell/line.h"

#include <stdio.h>

typedef struct Repl {
  const char *first_prompt, *next_prompt;
  bool uses_readline;
  Text entry; /* The lines read so far, each with its line break. */
} Repl;

static void call_session(lua_State *L, const char *name, int argument_count, int result_count) {
  embedded_push(L, "repl/session", name);
  lua_insert(L, -argument_count - 1);
  lua_call(L, argument_count, result_count);
}

/* Calls a function of the session, and returns its boolean result. */
static bool ask_session(lua_State *L, const char *name, int argument_count) {
  call_session(L, name, argument_count, 1);
  bool answer = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return answer;
}

/* Reads a line, and gives it to the session. Returns whether the entry needs another. */
static bool read_line(lua_State *L, Repl *repl) {
  bool is_first = repl->entry.length == 0;
  completion_set_context(L, text_string(&repl->entry));
  if (!line_push(L, is_first ? repl->first_prompt : repl->next_prompt)) return false;
  text_append(&repl->entry, lua_tostring(L, -1), lua_rawlen(L, -1));
  text_add(&repl->entry, "\n");
  if (repl->entry.failed) luaL_error(L, "not enough memory");
  lua_pushboolean(L, is_first);
  return ask_session(L, "read", 2);
}

/* Reads an entry and pushes it. An entry that Ctrl-C cuts short is still added to the history. */
static bool read_entry(lua_State *L, Repl *repl) {
  text_free(&repl->entry);
  while (read_line(L, repl)) continue;
  if (repl->entry.length == 0) return false;
  const char *entry = lua_pushlstring(L, repl->entry.data, repl->entry.length - 1);
  if (repl->uses_readline) history_add(entry);
  return true;
}

/* Reads and runs one entry. Pushes whether the loop is to continue. */
static int read_and_run(lua_State *L) {
  bool read = read_entry(L, lua_touserdata(L, 1)), dropped = interrupt_happened();
  if (dropped) interrupt_forget();
  lua_pushboolean(L, dropped || (read && ask_session(L, "run", 1)));
  return 1;
}

static int start(lua_State *L) {
  call_session(L, "start", 0, 0);
  return 0;
}

static int finish(lua_State *L) {
  call_session(L, "finish", 0, 0);
  return 0;
}

/* Runs a step protected: the session catches the user's errors, but Ctrl-C may raise an error in
 * the session's own code. Returns false if the step returns false, or the process is to end. */
static bool run_step(lua_State *L, lua_CFunction step, Repl *repl) {
  lua_pushcfunction(L, step);
  lua_pushlightuserdata(L, repl);
  bool keep_going = true;
  if (call_report(L, lua_pcall(L, 1, 1, 0))) {
    keep_going = lua_toboolean(L, -1);
    lua_pop(L, 1);
  }
  interrupt_forget();
  fflush(stdout);
  return keep_going && !interrupt_ending();
}

void repl_run(lua_State *L) {
  int top = lua_gettop(L);
  Repl repl = {.uses_readline = line_start()};
  lua_pushboolean(L, repl.uses_readline);
  call_session(L, "prompts", 1, 2);
  repl.first_prompt = lua_tostring(L, -2);
  repl.next_prompt = lua_tostring(L, -1);
  if (repl.uses_readline) {
    call_session(L, "history_file", 0, 1);
    history_start(lua_tostring(L, -1));
    puts("Type help for a tour, ?name for a function, and Ctrl-D to leave.");
  }
  run_step(L, start, &repl);
  while (run_step(L, read_and_run, &repl)) continue;
  run_step(L, finish, &repl);
  text_free(&repl.entry);
  lua_settop(L, top);
}
