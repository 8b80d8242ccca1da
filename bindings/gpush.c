#include "bindings/gpush.h"

#include "bindings/core/api.h"
#include "bindings/core/version.h"
#include "bindings/handles/handle.h"

static const char module_key = 0;

static void add_all(lua_State *L, const luaL_Reg *const *lists) {
  for (; *lists; lists++) register_functions(L, *lists);
}

/* Two copies of the library would take each other's buffers for their own. */
static void claim_state(lua_State *L) {
  static const char claim[] = "gpush.library";
  lua_getfield(L, LUA_REGISTRYINDEX, claim);
  if (!lua_isnil(L, -1) && lua_touserdata(L, -1) != &module_key)
    luaL_error(L, "another copy of the gpush library is already open in this Lua state");
  lua_pushlightuserdata(L, (void *)&module_key);
  lua_setfield(L, LUA_REGISTRYINDEX, claim);
}

int luaopen_gpush(lua_State *L) {
  if (version_check(L) != LUA_OK) return lua_error(L);
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &module_key) == LUA_TTABLE) return 1;
  claim_state(L);
  instance_create(L);
  embedded_keep_globals(L);

  /* Whatever takes a buffer or an iterator first is also a method of it. */
  const luaL_Reg *const methods[] = {
      buffer_methods,  iterator_methods, reading_methods, copying_methods, selecting_methods,
      folding_methods, batching_methods, sorting_methods, file_methods,    NULL};
  lua_newtable(L);
  add_all(L, methods);
  open_handles(L);

  lua_newtable(L);
  add_all(L, methods);
  add_all(L, (const luaL_Reg *[]){batching_functions, buffer_functions, generator_functions,
                                  device_functions, type_functions, file_functions, NULL});
  add_all(L, (const luaL_Reg *[]){user_functions, stream_functions, explain_functions, NULL});
  register_functions(L, embedded_functions);
  add_casts(L);
  lua_pushliteral(L, GPUSH_VERSION);
  lua_setfield(L, -2, "version");
  open_expressions(L);

  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &module_key);
  return 1;
}
