#include "shell/repl.h"

#include "shell/call.h"
#include "shell/interrupt.h"
#include "shell/line.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

static const char first_prompt[] = "gpush> ";
static const char next_prompt[] = "  ...> ";

/* Pushes the chunk, or a syntax error. */
static int load_with_prefix(lua_State *L, const char *prefix, const char *text) {
  const char *source = lua_pushfstring(L, "%s%s", prefix, text);
  int status = luaL_loadbuffer(L, source, strlen(source), "=stdin");
  lua_remove(L, -2);
  return status;
}

/* Lua tells of input that stops short only by the way its message ends. */
static bool is_unfinished(lua_State *L, int status) {
  static const char mark[] = "<eof>";
  if (status != LUA_ERRSYNTAX) return false;
  size_t length = 0;
  const char *message = lua_tolstring(L, -1, &length);
  return length >= strlen(mark) && strcmp(message + length - strlen(mark), mark) == 0;
}

/* Pushes `text` compiled as an expression, else as statements, else the error. */
static int load(lua_State *L, const char *text, bool *unfinished) {
  int status = load_with_prefix(L, "return ", text);
  *unfinished = is_unfinished(L, status);
  if (status == LUA_OK) return status;
  lua_pop(L, 1);
  status = load_with_prefix(L, "", text);
  *unfinished = status != LUA_OK && (*unfinished || is_unfinished(L, status));
  return status;
}

/* Replaces the first line of an entry, on top of the stack, with its chunk or its error. */
static int read_entry(lua_State *L) {
  int entry = lua_gettop(L);
  bool unfinished = false;
  int status = load(L, lua_tostring(L, entry), &unfinished);
  while (unfinished && line_push(L, next_prompt)) {
    lua_pushfstring(L, "%s\n%s", lua_tostring(L, entry), lua_tostring(L, -1));
    lua_replace(L, entry);
    lua_settop(L, entry);
    status = load(L, lua_tostring(L, entry), &unfinished);
  }
  line_remember(lua_tostring(L, entry));
  lua_remove(L, entry);
  return status;
}

static int print_values(lua_State *L) {
  int count = lua_gettop(L);
  for (int i = 1; i <= count; i++) {
    size_t length = 0;
    const char *text = luaL_tolstring(L, i, &length);
    fwrite(text, 1, length, stdout);
    putchar(i < count ? '\t' : '\n');
    lua_pop(L, 1);
  }
  return 0;
}

static void evaluate(lua_State *L) {
  int printer = lua_gettop(L);
  lua_pushcfunction(L, print_values);
  lua_insert(L, printer);
  if (call_chunk(L, 0, LUA_MULTRET)) call_traced(L, lua_gettop(L) - printer, 0);
}

/* Returns false at the end of the input. Ctrl-C drops the whole entry. */
static bool take_turn(lua_State *L) {
  if (!line_push(L, first_prompt)) return interrupt_happened();
  int status = read_entry(L);
  if (!interrupt_happened() && call_report(L, status)) evaluate(L);
  return true;
}

void repl_run(lua_State *L) {
  int top = lua_gettop(L);
  line_start();
  do {
    interrupt_forget();
    lua_settop(L, top);
    fflush(stdout);
  } while (take_turn(L));
  putchar('\n');
}
