#include "shell/coroutines.h"

#include "shell/interrupt.h"

#include <lauxlib.h>

#define ORIGINAL lua_upvalueindex(1)
#define THREAD lua_upvalueindex(2)

/* Raises the original function's error again. Lua's function adds its caller's line to the message,
 * but its caller is now this wrapper, so the user's line is added here. */
static int raise_again(lua_State *L, int status) {
  if (status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING && !interrupt_is_error(L, -1)) {
    luaL_where(L, 1);
    lua_insert(L, -2);
    lua_concat(L, 2);
  }
  return lua_error(L);
}

/* Calls the original function with the arguments from index 2. The thread stays at index 1, so that
 * it cannot be collected while the signal handler points to it. */
static int call_original(lua_State *L) {
  lua_pushvalue(L, ORIGINAL);
  lua_insert(L, 2);
  interrupt_follow(lua_tothread(L, 1));
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  interrupt_follow(L);
  return status == LUA_OK ? lua_gettop(L) - 1 : raise_again(L, status);
}

/* Few callers check why a coroutine has failed, so Ctrl-C is raised again and not returned. */
static int resume_or_close(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTHREAD);
  lua_pushvalue(L, 1);
  lua_insert(L, 1);
  bool was_interrupted = interrupt_happened();
  int count = call_original(L);
  if (!was_interrupted && count == 2 && !lua_toboolean(L, 2) && interrupt_is_error(L, 3))
    lua_error(L);
  return count;
}

static int call_wrapped(lua_State *L) {
  lua_pushvalue(L, THREAD);
  lua_insert(L, 1);
  return call_original(L);
}

/* The function that Lua's coroutine.wrap returns has its thread as its first upvalue. */
static int wrap(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_pushvalue(L, ORIGINAL);
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  int wrapped = lua_gettop(L);
  if (lua_getupvalue(L, wrapped, 1) && lua_isthread(L, -1)) lua_pushcclosure(L, call_wrapped, 2);
  lua_settop(L, wrapped);
  return 1;
}

void coroutines_watch(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"resume", resume_or_close}, {"close", resume_or_close}, {"wrap", wrap}, {NULL, NULL}};
  lua_getglobal(L, "coroutine");
  for (const luaL_Reg *function = functions; function->name; function++) {
    lua_getfield(L, -1, function->name);
    lua_pushcclosure(L, function->func, 1);
    lua_setfield(L, -2, function->name);
  }
  lua_pop(L, 1);
}
