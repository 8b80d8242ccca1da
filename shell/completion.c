#include "shell/completion.h"

#include "bindings/core/embedded.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <readline/readline.h>

static char path_breaks[] = "\"'", word_breaks[] = " \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~";

static lua_State *lua;
static const char *earlier_lines;
static bool wants_path;

static int call_with_entry(lua_State *L) {
  embedded_push(L, "repl/completion", lua_touserdata(L, 1));
  lua_pushstring(L, earlier_lines);
  lua_pushlstring(L, rl_line_buffer, (size_t)rl_point);
  lua_concat(L, 2);
  lua_call(L, 1, 1);
  return 1;
}

/* Calls a function of repl/completion.lua, and pushes its result, or nil after an error: an error
 * must not unwind through Readline. The collector is stopped meanwhile, because completion must run
 * none of the user's code, and that includes finalizers. */
static void query(const char *function) {
  bool was_collecting = lua_gc(lua, LUA_GCISRUNNING);
  lua_gc(lua, LUA_GCSTOP);
  lua_pushcfunction(lua, call_with_entry);
  lua_pushlightuserdata(lua, (void *)function);
  if (lua_pcall(lua, 1, 1, 0) != LUA_OK) {
    lua_pop(lua, 1);
    lua_pushnil(lua);
  }
  if (was_collecting) lua_gc(lua, LUA_GCRESTART);
}

static char *choose_breaks(void) {
  query("wants_path");
  wants_path = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return wants_path ? path_breaks : word_breaks;
}

/* Gives Readline the next candidate from the list at the top of the stack. `given` is the number of
 * candidates that it has had so far. */
static char *next_candidate(const char *word, int given) {
  (void)word;
  bool found = lua_rawgeti(lua, -1, given + 1) == LUA_TSTRING;
  char *candidate = found ? strdup(lua_tostring(lua, -1)) : NULL;
  lua_pop(lua, 1);
  return candidate;
}

/* Returns NULL for a path, so that Readline's own completion of file names takes over. */
static char **find_matches(const char *word, int start, int end) {
  (void)start, (void)end;
  rl_completion_append_character = '\0';
  if (wants_path) return NULL;
  rl_attempted_completion_over = 1;
  query("candidates");
  char **matches = lua_istable(lua, -1) ? rl_completion_matches(word, next_candidate) : NULL;
  lua_pop(lua, 1);
  return matches;
}

void completion_start(void) {
  rl_basic_quote_characters = "";
  rl_completion_word_break_hook = choose_breaks;
  rl_attempted_completion_function = find_matches;
}

void completion_set_context(lua_State *L, const char *earlier) {
  lua = L;
  earlier_lines = earlier;
}
