/* Background builds and extra runs (core/extra_run.h), as the embedded Lua sees them: its module
 * "builds". */
#include "bindings/core/api.h"
#include "bindings/core/instance.h"
#include "kernels/support/cores.h"
#include "kernels/support/integers.h"
#include "kernels/support/memory_limit.h"

#include <string.h>

enum { MAX_JOBS = 1024 };

static Background *background_of(lua_State *L) { return &instance_of(L)->engine.cache.background; }

static int cores(lua_State *L) {
  lua_pushinteger(L, cores_available());
  return 1;
}

/* jobs_for_each(processes): the jobs of each of several processes that share this machine. They
 * start together, so none would see the memory that the others are about to need. */
static int jobs_for_each(lua_State *L) {
  int64_t jobs = min_of(cores_available(), memory_available() / POOL_NVCC_BYTES);
  lua_pushinteger(L, max_of(jobs / max_of(check_count(L, 1, "processes"), 1), 1));
  return 1;
}

static int is_started(lua_State *L) {
  lua_pushboolean(L, background_of(L)->pool != NULL);
  return 1;
}

/* start(jobs): from now on, code is built in the background. */
static int start(lua_State *L) {
  int jobs = (int)min_of(max_of(check_count(L, 1, "jobs"), 1), MAX_JOBS);
  Background *background = &instance_engine(L)->cache.background;
  if (!background->pool) raise_on_error(L, background_open(background, jobs));
  return 0;
}

/* leave_run(): call this whenever an extra run has yielded or ended. */
static int leave_run(lua_State *L) {
  Instance *instance = instance_of(L);
  instance->extra_run = (ExtraRun){0};
  instance->engine.only_builds = false;
  return 0;
}

/* stop(): cancels the builds that are left. Those that failed will give their errors again. */
static int stop(lua_State *L) {
  background_close(background_of(L));
  return leave_run(L);
}

static int forget_failures(lua_State *L) {
  if (!background_of(L)->pool) background_free(background_of(L));
  return 0;
}

/* collect(seconds): see cache_collect. Gives how many builds have ended, and have been started. */
static int collect(lua_State *L) {
  Engine *engine = instance_engine(L);
  const Background *background = &engine->cache.background;
  if (background->pool)
    cache_collect(&engine->cache, engine->device, check_number(L, 1, "seconds"));
  lua_pushinteger(L, background->ended);
  lua_pushinteger(L, background->added);
  return 2;
}

/* has_ended(build): takes what a paused run has yielded. Gives nil for any other value, which a
 * user's code may yield. */
static int has_ended(lua_State *L) {
  const BackgroundBuild *build = lua_islightuserdata(L, 1) ? lua_touserdata(L, 1) : NULL;
  if (!build) return 0;
  lua_pushboolean(L, !build->item);
  return 1;
}

/* begin_setup(): the running coroutine becomes an extra run. */
static int begin_setup(lua_State *L) {
  instance_of(L)->extra_run = (ExtraRun){.thread = L};
  return 0;
}

/* begin_work(may_pause): work that may not pause has all its calls left out. */
static int begin_work(lua_State *L) {
  Instance *instance = instance_of(L);
  instance->extra_run.is_in_work = true;
  instance->extra_run.last_old_serial = instance->allocations;
  instance->engine.only_builds = !lua_toboolean(L, 1);
  return 0;
}

static int load_timer(lua_State *L) {
  if (instance_engine(L)->device->info.is_gpu) preload_timer(L);
  return 0;
}

static int used_bytes(lua_State *L) {
  lua_pushinteger(L, instance_of(L)->used);
  return 1;
}

static int restore_bytes(lua_State *L) {
  size_t size = 0;
  const char *saved = lua_tolstring(L, lua_upvalueindex(2), &size);
  memcpy(lua_touserdata(L, lua_upvalueindex(1)), saved, size);
  return 0;
}

/* save_generator(math.random): gives a value whose __close puts Lua's generator back as it is now,
 * or nothing if the function is not Lua's own. Lua keeps the generator in a userdata, which is the
 * function's only upvalue, and offers no other way to read it. */
static int save_generator(lua_State *L) {
  lua_settop(L, 1);
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  if (!lua_iscfunction(L, 1) || !lua_getupvalue(L, 1, 1) || lua_type(L, -1) != LUA_TUSERDATA)
    return 0;
  lua_pushlstring(L, lua_touserdata(L, -1), lua_rawlen(L, -1));
  lua_pushcclosure(L, restore_bytes, 2);
  lua_setfield(L, -2, "__close");
  lua_setmetatable(L, -2);
  return 1;
}

int open_builds(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"cores", cores},
      {"jobs_for_each", jobs_for_each},
      {"is_started", is_started},
      {"start", start},
      {"stop", stop},
      {"forget_failures", forget_failures},
      {"collect", collect},
      {"has_ended", has_ended},
      {"begin_setup", begin_setup},
      {"begin_work", begin_work},
      {"leave_run", leave_run},
      {"load_timer", load_timer},
      {"used_bytes", used_bytes},
      {"save_generator", save_generator},
      {NULL, NULL},
  };
  push_module(L, functions, "precompile");
  return 1;
}
