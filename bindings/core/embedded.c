/* The part of the API that is written in Lua (bindings/lua). A file is loaded when it is first
 * needed, and gets one argument: `import`, which is `require` for gpush's own modules and keeps
 * them out of the host's package.loaded. */
#include "bindings/core/embedded.h"

#include "bindings/core/api.h"
#include "bindings/core/objects.h"

#include <string.h>

static const char modules_key = 0, c_modules_key = 0, globals_key = 0;

/* Whether a global is a library or a C function. The global's name and value are the top two values
 * of the stack. */
static bool is_of_a_library(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_pushvalue(L, -3);
  lua_rawget(L, -2);
  bool is_module = lua_rawequal(L, -1, -3);
  lua_pop(L, 2);
  return is_module || lua_iscfunction(L, -1);
}

/* Copies the libraries as they are now into the embedded Lua's own globals, so that a user's
 * `type = "i32"` cannot break it. The host's data is not copied, or it could never be collected. A
 * library that the host opens later is still found in the real globals. */
static void keep_globals(lua_State *L) {
  push_private_table(L, &globals_key);
  int kept = lua_gettop(L), globals = kept + 2;
  lua_createtable(L, 0, 1);
  lua_pushglobaltable(L);
  for (lua_pushnil(L); lua_next(L, globals); lua_pop(L, 1)) {
    if (!is_of_a_library(L)) continue;
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, kept);
  }
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, kept);
  lua_pop(L, 1);
}

static void push_loader(lua_State *L, const char *name) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &c_modules_key);
  for (const luaL_Reg *module = lua_touserdata(L, -1); module->name; module++) {
    if (strcmp(name, module->name) != 0) continue;
    lua_pushcfunction(L, module->func);
    return;
  }
  const char *path = lua_pushfstring(L, "%s.lua", name);
  const EmbeddedFile *file = embedded_find(lua_sources, path, strlen(path));
  if (!file) raise_error(L, "there is no embedded file %s", path);
  const char *chunk_name = lua_pushfstring(L, "=[gpush] %s", name);
  if (luaL_loadbufferx(L, file->text, strlen(file->text), chunk_name, "t") != LUA_OK) lua_error(L);
  push_private_table(L, &globals_key);
  lua_setupvalue(L, -2, 1);
}

static int import(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  lua_settop(L, 1);
  push_private_table(L, &modules_key);
  if (lua_getfield(L, 2, name) != LUA_TNIL) return 1;
  push_loader(L, name);
  lua_pushcfunction(L, import);
  lua_call(L, 1, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, 2, name);
  return 1;
}

/* The registry has `import` for gpush's own hosts, such as bindings/python. It is no public API. */
void embedded_open(lua_State *L, const luaL_Reg *c_modules) {
  lua_pushlightuserdata(L, (void *)c_modules);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &c_modules_key);
  keep_globals(L);
  lua_pushcfunction(L, import);
  lua_setfield(L, LUA_REGISTRYINDEX, "gpush.import");
}

void embedded_add(lua_State *L, const char *name) {
  push_private_table(L, &modules_key);
  lua_insert(L, -2);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

void embedded_push(lua_State *L, const char *module, const char *name) {
  lua_pushcfunction(L, import);
  lua_pushstring(L, module);
  lua_call(L, 1, 1);
  lua_getfield(L, -1, name);
  lua_remove(L, -2);
}

/* Inserts the module's function that has the running function's name, below the arguments. */
static void insert_function(lua_State *L, const char *module) {
  embedded_push(L, module, function_name(L));
  lua_insert(L, 1);
}

static int forward_to(lua_State *L, const char *module) {
  insert_function(L, module);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

static int return_all(lua_State *L, int status, lua_KContext context) {
  (void)status, (void)context;
  return lua_gettop(L);
}

/* These functions call algorithms, which must be able to pause an extra run (extra_run.h). */
static int in_segments(lua_State *L) {
  insert_function(L, "data/segments");
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
  return lua_gettop(L);
}

static int in_timeit(lua_State *L) { return forward_to(L, "measure/timeit"); }
static int in_versus(lua_State *L) { return forward_to(L, "measure/versus"); }
static int in_inspect(lua_State *L) { return forward_to(L, "inspect/inspect"); }
static int in_bench(lua_State *L) { return forward_to(L, "sweep/bench"); }
static int in_tune(lua_State *L) { return forward_to(L, "tune/tune"); }
static int in_collection(lua_State *L) { return forward_to(L, "results/collection"); }
static int in_merge(lua_State *L) { return forward_to(L, "results/merge"); }
static int in_compare(lua_State *L) { return forward_to(L, "compare"); }
static int in_axes(lua_State *L) { return forward_to(L, "report/axes"); }

const luaL_Reg embedded_methods[] = {{"segment_ids", in_segments}, {NULL, NULL}};

const luaL_Reg embedded_functions[] = {{"timeit", in_timeit},
                                       {"versus", in_versus},
                                       {"inspect", in_inspect},
                                       {"bench", in_bench},
                                       {"tune", in_tune},
                                       {"pow2", in_axes},
                                       {"steps", in_axes},
                                       {"results", in_collection},
                                       {"merge_results", in_merge},
                                       {"compare", in_compare},
                                       {"random_segments", in_segments},
                                       {NULL, NULL}};
