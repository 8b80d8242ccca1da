#include "shell/script.h"

#include "shell/call.h"

#include <lauxlib.h>
#include <string.h>

void script_set_arg(lua_State *L, const Options *options) {
  int last = options->script ? options->script : options->argc - 1;
  lua_newtable(L);
  for (int i = 0; i <= last; i++) {
    lua_pushstring(L, options->argv[i]);
    lua_rawseti(L, -2, i - options->script);
  }
  for (int i = 0; i < options->argument_count; i++) {
    lua_pushstring(L, options->arguments[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setglobal(L, "arg");
}

static bool run_string(lua_State *L, const char *code) {
  int status = luaL_loadbuffer(L, code, strlen(code), "=(command line)");
  return call_report(L, status) && call_chunk(L, 0, 0);
}

/* `request` is "module" or "global=module". */
static bool require_into_global(lua_State *L, const char *request) {
  size_t length = strcspn(request, "=");
  const char *global = lua_pushlstring(L, request, length);
  lua_getglobal(L, "require");
  lua_pushstring(L, request[length] ? request + length + 1 : request);
  if (!call_chunk(L, 1, 1)) return false;
  lua_setglobal(L, global);
  lua_pop(L, 1);
  return true;
}

bool script_run_flags(lua_State *L, const Options *options) {
  for (int i = 0; i < options->flag_count; i++) {
    const Flag *flag = &options->flags[i];
    if (flag->option->kind == OPTION_EXECUTE && !run_string(L, flag->value)) return false;
    if (flag->option->kind == OPTION_REQUIRE && !require_into_global(L, flag->value)) return false;
  }
  return true;
}

bool script_run(lua_State *L, const Options *options) {
  const char *path = options->script ? options->argv[options->script] : "-";
  if (!call_report(L, luaL_loadfile(L, strcmp(path, "-") == 0 ? NULL : path))) return false;
  luaL_checkstack(L, options->argument_count + 1, "too many arguments");
  for (int i = 0; i < options->argument_count; i++) lua_pushstring(L, options->arguments[i]);
  return call_chunk(L, options->argument_count, 0);
}
