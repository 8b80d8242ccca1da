/* gpu.explain: the source of what a function launches. */
#include "bindings/core/api.h"
#include "bindings/core/instance.h"

static int run_and_push_transcript(lua_State *L) {
  const Text *transcript = lua_touserdata(L, 1);
  lua_call(L, 0, 0);
  raise_on_error(L, text_status(transcript));
  lua_pushstring(L, text_string(transcript));
  return 1;
}

/* The work runs in protected mode, so that after an error the cache no longer points to
 * `transcript`. */
static int explain(lua_State *L) {
  expect_options(L, 1, 1, (const char *[]){"whole", NULL});
  if (!lua_isfunction(L, 1)) raise_expected(L, 1, "the work", "a function");
  Cache *cache = &instance_engine(L)->cache;
  if (cache->transcript) raise_error(L, "cannot be called by work that is being explained");
  cache->transcribes_whole = boolean_option(L, 2, "whole", false);
  Text transcript = {0};
  lua_pushcfunction(L, run_and_push_transcript);
  lua_pushlightuserdata(L, &transcript);
  lua_pushvalue(L, 1);
  cache->transcript = &transcript;
  int status = lua_pcall(L, 2, 1, 0);
  cache->transcript = NULL;
  text_free(&transcript);
  if (status != LUA_OK) return lua_error(L);
  if (lua_rawlen(L, -1) == 0)
    raise_error(L, "the work launched nothing; an iterator runs only when something reads it, as "
                   ":collect() does");
  return 1;
}

const luaL_Reg explain_functions[] = {{"explain", explain}, {NULL, NULL}};
