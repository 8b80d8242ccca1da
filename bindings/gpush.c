#include "bindings/gpush.h"

#include "bindings/api.h"
#include "bindings/state.h"

static const char module_key = 0;

static void add_all(lua_State *L, const luaL_Reg *const *lists) {
  for (; *lists; lists++) register_functions(L, *lists);
}

int luaopen_gpush(lua_State *L) {
  luaL_checkversion(L);
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &module_key) == LUA_TTABLE) return 1;
  state_create(L);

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
