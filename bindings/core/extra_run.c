#include "bindings/core/extra_run.h"

/* What a paused call keeps on its stack, above its arguments. It includes the instance's fields
 * that other extra runs overwrite during the pause. */
typedef struct Pause {
  lua_CFunction body;
  ExtraRun run;
  uint64_t next_seed;
  bool only_builds;
  const BackgroundBuild *awaited;
} Pause;

static int resume_call(lua_State *L, int status, lua_KContext context);

/* The body gets a copy of the arguments, since it may change them. */
static int try_call(lua_State *L) {
  Instance *instance = instance_of(L);
  Cache *cache = &instance->engine.cache;
  int top = lua_gettop(L);
  Pause *pause = lua_touserdata(L, top);
  luaL_checkstack(L, top + LUA_MINSTACK, NULL);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_pushlightuserdata(L, instance);
  lua_pushcclosure(L, pause->body, 3);
  for (int i = 1; i < top; i++) lua_pushvalue(L, i);
  cache->expected = pause->awaited && pause->awaited->is_users ? pause->awaited : NULL;
  int status = lua_pcall(L, top - 1, LUA_MULTRET, 0);
  cache->expected = NULL;
  if (status == LUA_OK) return lua_gettop(L) - top;
  if (!instance->extra_run.is_pausing) return lua_error(L);
  lua_settop(L, top);
  pause->awaited = cache->awaited;
  if (pause->awaited) lua_pushlightuserdata(L, (void *)pause->awaited);
  return lua_yieldk(L, lua_gettop(L) - top, 0, resume_call);
}

static int resume_call(lua_State *L, int status, lua_KContext context) {
  (void)status, (void)context;
  Instance *instance = instance_of(L);
  const Pause *pause = lua_touserdata(L, -1);
  instance->extra_run = pause->run;
  instance->next_seed = pause->next_seed;
  instance->engine.only_builds = pause->only_builds;
  return try_call(L);
}

int extra_run_call(lua_State *L, lua_CFunction body) {
  const Instance *instance = instance_of(L);
  if (L != instance->extra_run.thread || !lua_isyieldable(L)) return body(L);
  *(Pause *)lua_newuserdatauv(L, sizeof(Pause), 0) =
      (Pause){body, instance->extra_run, instance->next_seed, instance->engine.only_builds, NULL};
  return try_call(L);
}

static int call_pausable(lua_State *L) {
  return extra_run_call(L, lua_tocfunction(L, lua_upvalueindex(3)));
}

void register_pausable(lua_State *L, const char *name, lua_CFunction body, const void *context) {
  lua_pushstring(L, name);
  lua_pushlightuserdata(L, (void *)context);
  lua_pushcfunction(L, body);
  lua_pushcclosure(L, call_pausable, 3);
  lua_setfield(L, -2, name);
}

/* A finalizer is no part of the work, and may call a native function to release something. */
bool extra_run_skips_write(lua_State *L, uint64_t serial) {
  Instance *instance = instance_of(L);
  const ExtraRun *run = &instance->extra_run;
  if (!run->is_in_work || lua_gc(L, LUA_GCISRUNNING) < 0) return false;
  instance->engine.only_builds |= serial <= run->last_old_serial;
  return instance->engine.only_builds;
}
