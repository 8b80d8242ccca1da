#include "shell/setup.h"

#include "shell/call.h"

#include <lauxlib.h>
#include <string.h>

/* Pushes nothing if the flag is no setting. */
static bool push_setting(lua_State *L, const Flag *flag) {
  switch (flag->option->kind) {
  case OPTION_TEXT_SETTING: lua_pushstring(L, flag->value); return true;
  case OPTION_COUNT_SETTING: lua_pushinteger(L, flag->count); return true;
  default: return false;
  }
}

bool setup_configure(lua_State *L, const Options *options) {
  bool any = false;
  call_push_gpu_function(L, "configure");
  lua_newtable(L);
  for (int i = 0; i < options->flag_count; i++) {
    if (!push_setting(L, &options->flags[i])) continue;
    lua_setfield(L, -2, options->flags[i].option->long_name + strlen("--"));
    any = true;
  }
  if (any) return call_report(L, lua_pcall(L, 1, 0, 0));
  lua_pop(L, 2);
  return true;
}

/* Pops the description of a device. */
static void print_device(lua_State *L) {
  int device = lua_gettop(L);
  lua_getfield(L, device, "backend");
  lua_getfield(L, device, "index");
  lua_getfield(L, device, "name");
  lua_getfield(L, device, "memory");
  printf("%s %d  %s, %.1f GiB\n", lua_tostring(L, device + 1), (int)lua_tointeger(L, device + 2),
         lua_tostring(L, device + 3), lua_tonumber(L, device + 4) / (1 << 30));
  lua_settop(L, device - 1);
}

bool setup_list_devices(lua_State *L) {
  call_push_gpu_function(L, "devices");
  if (!call_report(L, lua_pcall(L, 0, 1, 0))) return false;
  for (int i = 1; lua_geti(L, -1, i) == LUA_TTABLE; i++) print_device(L);
  lua_pop(L, 2);
  return true;
}

bool setup_clear_cache(lua_State *L) {
  call_push_gpu_function(L, "clear_disk_cache");
  if (!call_report(L, lua_pcall(L, 0, 1, 0))) return false;
  fprintf(stderr, "gpush: cleared the cache in %s\n", luaL_tolstring(L, -1, NULL));
  lua_pop(L, 2);
  return true;
}
