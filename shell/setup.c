#include "shell/setup.h"

#include "bindings/core/embedded.h"
#include "shell/call.h"
#include "shell/finish.h"

#include <lauxlib.h>
#include <string.h>

static bool is_negation(const Option *option) {
  return strncmp(option->long_name, "--no-", strlen("--no-")) == 0;
}

/* "--min-samples" is min_samples, and "--no-batch" is batch. */
static const char *push_setting_name(lua_State *L, const Option *option) {
  return luaL_gsub(L, option->long_name + strlen(is_negation(option) ? "--no-" : "--"), "-", "_");
}

/* Pops a value, and adds it to the list that is a field of a table. */
static void append(lua_State *L, int table, const char *field) {
  luaL_getsubtable(L, table, field);
  lua_insert(L, -2);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  lua_pop(L, 1);
}

static void add_benchmark(lua_State *L, int settings, const char *name) {
  lua_newtable(L);
  lua_pushstring(L, name);
  lua_setfield(L, -2, "name");
  append(L, settings, "benchmark");
}

/* As in NVBench, it belongs to the latest -b, if there is one. */
static void add_axis(lua_State *L, int settings, const char *spec) {
  int owner = settings;
  if (lua_getfield(L, settings, "benchmark") == LUA_TTABLE) {
    lua_rawgeti(L, -1, (lua_Integer)lua_rawlen(L, -1));
    owner = lua_gettop(L);
  }
  lua_pushstring(L, spec);
  append(L, owner, "axis");
}

/* Leaves scraps on the stack. */
static void add_setting(lua_State *L, int settings, const Flag *flag) {
  const char *name = push_setting_name(L, flag->option);
  switch (flag->option->kind) {
  case OPTION_BENCHMARK: add_benchmark(L, settings, flag->value); return;
  case OPTION_AXIS: add_axis(L, settings, flag->value); return;
  case OPTION_TEXT_SETTING:
  case OPTION_LIST_SETTING: lua_pushstring(L, flag->value); break;
  case OPTION_COUNT_SETTING: lua_pushinteger(L, flag->count); break;
  case OPTION_NUMBER_SETTING: lua_pushnumber(L, flag->number); break;
  case OPTION_SWITCH_SETTING: lua_pushboolean(L, !is_negation(flag->option)); break;
  default: return;
  }
  if (flag->option->kind == OPTION_LIST_SETTING)
    append(L, settings, name);
  else
    lua_setfield(L, settings, name);
}

static void push_settings(lua_State *L, const Options *options) {
  lua_newtable(L);
  int settings = lua_gettop(L);
  for (int i = 0; i < options->flag_count; i++) {
    if (options->flags[i].option->long_name) add_setting(L, settings, &options->flags[i]);
    lua_settop(L, settings);
  }
}

bool setup_configure(lua_State *L, const Options *options) {
  call_push_gpu_function(L, "configure");
  push_settings(L, options);
  if (!call_report(L, lua_pcall(L, 1, 0, 0))) return false;
  embedded_push(L, "configure", "pin");
  lua_call(L, 0, 1);
  if (lua_toboolean(L, -1)) finish_reserve_stdout();
  lua_pop(L, 1);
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
