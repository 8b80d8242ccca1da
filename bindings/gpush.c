/* luaopen_gpush, which puts the Lua module together. */
#include "bindings/gpush.h"

#include "bindings/calls/binding.h"
#include "bindings/core/api.h"
#include "bindings/core/embedded.h"
#include "bindings/core/extra_run.h"
#include "bindings/core/instance.h"
#include "bindings/core/version.h"

static const char module_key = 0;

static const luaL_Reg private_modules[] = {
    {"gpush", luaopen_gpush},  {"algorithms", open_algorithms},
    {"builds", open_builds},   {"internals", open_internals},
    {"json", open_json},       {"cupti", open_cupti},
    {"machine", open_machine}, {"report_files", open_report_files},
    {"scalars", open_scalars}, {"memory", open_memory},
    {"timer", open_timer},     {NULL, NULL},
};

static void add_all(lua_State *L, const luaL_Reg *const *lists) {
  for (; *lists; lists++) register_functions(L, *lists);
}

/* For the lists with functions that may compile. */
static void add_all_pausable(lua_State *L, const luaL_Reg *const *lists) {
  for (; *lists; lists++)
    for (const luaL_Reg *row = *lists; row->name; row++)
      register_pausable(L, row->name, row->func, NULL);
}

/* A function whose first argument is a buffer or an iterator is also a method of it. */
static void add_methods(lua_State *L) {
  add_all(L, (const luaL_Reg *[]){buffer_methods, iterator_methods, file_methods, ranges_methods,
                                  embedded_methods, NULL});
  add_all_pausable(L, (const luaL_Reg *[]){transfer_methods, NULL});
  register_algorithms(L);
}

/* Refuses a second copy of the library in one Lua state: each would take the other's buffers for
 * its own. */
static void claim_lua_state(lua_State *L) {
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
  claim_lua_state(L);
  instance_create(L);
  embedded_open(L, private_modules);

  lua_newtable(L);
  add_methods(L);
  open_handles(L);

  lua_newtable(L);
  add_methods(L);
  add_all(L, (const luaL_Reg *[]){generator_functions, device_functions, type_functions,
                                  file_functions, user_functions, stream_functions,
                                  tensor_map_functions, explain_functions, math_functions,
                                  embedded_functions, NULL});
  add_all_pausable(
      L, (const luaL_Reg *[]){batched_functions, buffer_functions, random_functions, NULL});
  add_casts(L);
  lua_pushliteral(L, GPUSH_VERSION);
  lua_setfield(L, -2, "version");
  open_expressions(L);

  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &module_key);
  return 1;
}
