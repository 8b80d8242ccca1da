#include "shell/call.h"

#include "bindings/core/arguments.h"
#include "bindings/core/embedded.h"
#include "kernels/support/memory_limit.h"
#include "shell/interrupt.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

/* Set when an error is reported after a fatal fault of the GPU has been raised. Every later wait
 * would only repeat the message of that fault, so the shell stops waiting. */
static bool gpu_has_faulted;

/* Whether the error is a mistake on the command line (util/usage.lua), which needs no traceback. */
static bool is_bad_usage(lua_State *L, int index) {
  int top = lua_gettop(L);
  bool found = luaL_getmetafield(L, index, "__name") == LUA_TSTRING &&
               strcmp(lua_tostring(L, -1), "gpush.bad_usage") == 0;
  lua_settop(L, top);
  return found;
}

static int call_by_name(lua_State *L) {
  embedded_push(L, "shell", lua_touserdata(L, 1));
  lua_replace(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

/* Like lua_pcall, for a function of shell.lua. Looking the function up is protected too. */
static int pcall_shell(lua_State *L, const char *name, int argument_count, int result_count) {
  lua_pushcfunction(L, call_by_name);
  lua_pushlightuserdata(L, (void *)name);
  lua_rotate(L, -argument_count - 2, 2);
  return lua_pcall(L, argument_count + 1, result_count, 0);
}

/* Pushes the message at the top of the stack as shell.error_text gives it. If that fails, as after
 * a stack overflow, returns the message as it is. */
static const char *push_error_text(lua_State *L) {
  lua_pushvalue(L, -1);
  return lua_tostring(L, pcall_shell(L, "error_text", 1, 1) == LUA_OK ? -1 : -2);
}

/* Ctrl-C gets only the user's file and line, since its traceback would mostly show gpush's code. */
static int add_traceback(lua_State *L) {
  const char *message = luaL_tolstring(L, 1, NULL);
  if (interrupt_is_error(L, 1))
    push_with_caller(L, message);
  else if (!is_bad_usage(L, 1))
    luaL_traceback(L, L, push_error_text(L), 1);
  return 1;
}

/* Lua's "not enough memory" names no cause. This prints without Lua, which may have no memory. */
static void report_memory_limit(void) {
  MemoryLimitKind kind = memory_limit_lowest();
  fprintf(stderr, "gpush: %s limits this process to %lld bytes\n", memory_limit_name(kind),
          (long long)memory_limit(kind));
}

bool call_report(lua_State *L, int status) {
  if (status == LUA_OK) return true;
  if (is_bad_usage(L, -1)) {
    luaL_tolstring(L, -1, NULL);
    lua_remove(L, -2);
  }
  const char *message = lua_tostring(L, -1);
  gpu_has_faulted = device_faults_raised(L) > 0;
  fflush(stdout);
  fprintf(stderr, "gpush: %s\n", message ? message : "an error with no message");
  if (status == LUA_ERRMEM) report_memory_limit();
  lua_pop(L, 1);
  return false;
}

static bool call_traced(lua_State *L, int argument_count, int result_count) {
  int handler = lua_gettop(L) - argument_count;
  lua_pushcfunction(L, add_traceback);
  lua_insert(L, handler);
  int status = lua_pcall(L, argument_count, result_count, handler);
  lua_remove(L, handler);
  return call_report(L, status);
}

/* Calls gpu.sync through package.loaded, since a script may have replaced the global `gpu`. */
static int wait_for_device(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_getfield(L, -1, "gpush");
  lua_getfield(L, -1, "sync");
  lua_call(L, 0, 0);
  return 0;
}

/* Waits even after an error, since a fault may have caused that error. A fault's message names the
 * line that queued the work, so it needs no traceback. */
bool call_chunk(lua_State *L, int argument_count, int result_count) {
  bool ran = call_traced(L, argument_count, result_count);
  if (gpu_has_faulted) return false;
  luaL_checkstack(L, LUA_MINSTACK, "too many results");
  lua_pushcfunction(L, wait_for_device);
  return call_report(L, lua_pcall(L, 0, 0, 0)) && ran;
}

bool call_shell(lua_State *L, const char *name, int argument_count, int result_count) {
  return call_report(L, pcall_shell(L, name, argument_count, result_count));
}
