#include "shell/completion.h"

#include "bindings/core/embedded.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <readline/readline.h>

static char path_breaks[] = "\"'", word_breaks[] = " \t\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~";

static lua_State *state;
static const char *earlier_lines;
static bool wants_path;

static int call_policy(lua_State *L) {
  embedded_push(L, "repl/completion", lua_touserdata(L, 1));
  lua_pushstring(L, earlier_lines);
  lua_pushlstring(L, rl_line_buffer, (size_t)rl_point);
  lua_concat(L, 2);
  lua_call(L, 1, 1);
  return 1;
}

/* Pushes the answer, or nil. No error may pass through Readline, and the collector is stopped
 * because finalizers are the user's code too. */
static void ask(const char *question) {
  bool collects = lua_gc(state, LUA_GCISRUNNING);
  lua_gc(state, LUA_GCSTOP);
  lua_pushcfunction(state, call_policy);
  lua_pushlightuserdata(state, (void *)question);
  if (lua_pcall(state, 1, 1, 0) != LUA_OK) {
    lua_pop(state, 1);
    lua_pushnil(state);
  }
  if (collects) lua_gc(state, LUA_GCRESTART);
}

static char *choose_breaks(void) {
  ask("wants_path");
  wants_path = lua_toboolean(state, -1);
  lua_pop(state, 1);
  return wants_path ? path_breaks : word_breaks;
}

/* From the list at the top of the stack. `given` counts those before this one. */
static char *next_candidate(const char *word, int given) {
  (void)word;
  bool found = lua_rawgeti(state, -1, given + 1) == LUA_TSTRING;
  char *candidate = found ? strdup(lua_tostring(state, -1)) : NULL;
  lua_pop(state, 1);
  return candidate;
}

/* For a path it leaves the work to Readline. */
static char **find_matches(const char *word, int start, int end) {
  (void)start, (void)end;
  rl_completion_append_character = '\0';
  if (wants_path) return NULL;
  rl_attempted_completion_over = 1;
  ask("candidates");
  char **matches = lua_istable(state, -1) ? rl_completion_matches(word, next_candidate) : NULL;
  lua_pop(state, 1);
  return matches;
}

void completion_start(void) {
  rl_basic_quote_characters = "";
  rl_completion_word_break_hook = choose_breaks;
  rl_attempted_completion_function = find_matches;
}

void completion_set_context(lua_State *L, const char *earlier) {
  state = L;
  earlier_lines = earlier;
}
