#include "bindings/user/symbols.h"

#include "bindings/handles/watch.h"
#include "kernels/user/variables.h"

/* The registry has a table from each module to its variables, which is dropped once the cache has
 * been cleared. A module's table has their buffers in a list, by name and by address. */
static const char modules_key = 0;
enum { CLEARS_INDEX = 1 };

/* Pushes the table of the routine's module. */
static int push_variables(lua_State *L, const Routine *routine) {
  lua_Integer clears = (lua_Integer)routine->cache_clears;
  int modules = lua_gettop(L) + 1;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &modules_key) == LUA_TNIL ||
      lua_rawgeti(L, modules, CLEARS_INDEX) != LUA_TNUMBER || lua_tointeger(L, -1) != clears) {
    lua_newtable(L);
    lua_pushinteger(L, clears);
    lua_rawseti(L, -2, CLEARS_INDEX);
    lua_copy(L, -1, modules);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &modules_key);
  }
  if (lua_rawgetp(L, modules, routine->module) == LUA_TNIL) {
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, modules, routine->module);
  }
  lua_replace(L, modules);
  lua_settop(L, modules);
  return modules;
}

/* A finalizer may clear the cache at any allocation, and the routine's module is then gone. */
static void push_bytes(lua_State *L, const Routine *routine, const char *name, int variables) {
  Engine *engine = instance_engine(L);
  uint64_t clears = routine->cache_clears;
  Variable variable;
  if (clears != engine->cache.clears) raise_error(L, "the cache was cleared during the call");
  raise_on_error(L, variable_find(routine, engine->device, name, &variable));
  if (lua_rawgetp(L, variables, variable.address) != LUA_TNIL) return;
  Buffer *buffer = buffer_push_wrapped(L, (Word){.pointer = variable.address}, type_of(SCALAR_U8),
                                       variable.bytes);
  buffer->allocation->variable = variable.is_constant ? VARIABLE_CONSTANT : VARIABLE_DEVICE;
  buffer->allocation->cache_clears = clears;
  lua_pushvalue(L, -1);
  lua_rawsetp(L, variables, variable.address);
  lua_pushvalue(L, -1);
  lua_rawseti(L, variables, (lua_Integer)lua_rawlen(L, variables) + 1);
}

void symbol_push(lua_State *L, const Routine *routine, const char *name, Type type) {
  int variables = push_variables(L, routine);
  if (lua_getfield(L, variables, name) == LUA_TNIL) {
    push_bytes(L, routine, name, variables);
    lua_pushvalue(L, -1);
    lua_setfield(L, variables, name);
  }
  const Handle *bytes = lua_touserdata(L, -1);
  if (bytes->length % type_size(type) != 0)
    raise_error(L, "%s has %I bytes, which is no whole number of items of %s", name,
                (lua_Integer)bytes->length, type_name(type).text);
  buffer_check_aligned(L, bytes->words[0], type);
  buffer_push_view(L, -1, 0, type, bytes->length / type_size(type));
}

void symbols_watch(lua_State *L, const Routine *routine) {
  int variables = push_variables(L, routine);
  for (int i = 1; lua_rawgeti(L, variables, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    bool is_constant = buffer_test(L, -1)->allocation->variable == VARIABLE_CONSTANT;
    watch_buffer(L, -1, is_constant ? USE_READ : USE_PASSED);
  }
  lua_settop(L, variables - 1);
}
