#include "bindings/core/instance.h"

#include "bindings/core/embedded.h"
#include "bindings/core/objects.h"
#include "kernels/jit/toolkit.h"
#include "kernels/runtime/fault.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const backend_names[] = {"auto", "cuda", "host", NULL};

static const char instance_key = 0, sites_key = 0, warnings_key = 0;

static void print_notice(void *context, const char *message) {
  (void)context;
  (void)fprintf(stderr, "gpush: %s\n", message);
}

/* Lua finalizes newer objects first, so all buffers have been released by now. */
static int close_instance(lua_State *L) {
  Instance *instance = lua_touserdata(L, 1);
  engine_close(&instance->engine);
  instance->closed = true;
  return 0;
}

void instance_create(lua_State *L) {
  Instance *instance = push_owner(L, sizeof *instance, close_instance);
  *instance = (Instance){
      .engine.cache.listener.notice = print_notice, .backend = BACKEND_UNSET, .device_index = -1};
  lua_rawsetp(L, LUA_REGISTRYINDEX, &instance_key);
}

Instance *instance_of(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &instance_key);
  Instance *instance = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return instance;
}

static BackendChoice chosen_backend(lua_State *L, const Instance *instance) {
  const char *name = getenv("GPUSH_BACKEND");
  if (instance->backend != BACKEND_UNSET) return instance->backend;
  if (!name || !*name) return BACKEND_AUTO;
  lua_pushstring(L, name);
  BackendChoice choice = check_choice(L, -1, "GPUSH_BACKEND", backend_names);
  lua_pop(L, 1);
  return choice;
}

static Error *open_gpu(int index, Device **device) {
  TRY(device_open_cuda(index, device));
  Error *error = toolkit_check_driver((*device)->info.driver_cuda);
  if (error) device_close(*device);
  return error;
}

/* Falls back to the host only if the user has asked for neither CUDA nor a particular GPU. */
static Error *open_device(BackendChoice choice, int index, Device **device) {
  if (choice == BACKEND_HOST) return device_open_host(device);
  Error *error = open_gpu(index < 0 ? 0 : index, device);
  if (!error || choice == BACKEND_CUDA || index >= 0) return error;
  (void)fprintf(stderr, "gpush: running on the host back end, so times are CPU times: %s\n",
                error->message);
  error_free(error);
  return device_open_host(device);
}

Engine *instance_engine(lua_State *L) {
  Instance *instance = instance_of(L);
  if (instance->engine.device) return &instance->engine;
  if (instance->closed) raise_error(L, "gpush has been closed along with its Lua state");
  BackendChoice choice = chosen_backend(L, instance);
  if (instance->engine.device) return &instance->engine; /* A finalizer opened it meanwhile. */
  Device *device = NULL;
  raise_on_error(L, open_device(choice, instance->device_index, &device));
  Error *error = engine_open(&instance->engine, device);
  if (error) engine_close(&instance->engine);
  raise_on_error(L, error);
  return &instance->engine;
}

Engine *instance_gpu_engine(lua_State *L) {
  Engine *engine = instance_engine(L);
  if (!engine->device->info.is_gpu)
    raise_on_error(
        L, error_of_kind(ERROR_UNSUPPORTED, "this needs a GPU, and this is the host back end"));
  return engine;
}

/* A digest of the running function's name and its caller's file and line, as a negative integer. */
static lua_Integer site_key(lua_State *L) {
  lua_Debug frame;
  const char *name = function_name(L);
  Digest key = digest_of(name, strlen(name));
  if (find_caller(L, &frame)) {
    key.low += (uint64_t)frame.currentline;
    key = digest_extend(key, frame.short_src, strlen(frame.short_src));
  }
  return (lua_Integer)key.low | LUA_MININTEGER;
}

/* The table of sites maps each key to its site's number, and each number to the site's name. So a
 * repeated call makes no string. Site 0 has no name. */
int instance_site(lua_State *L) {
  Instance *instance = instance_of(L);
  int top = lua_gettop(L), sites = top + 1;
  lua_Integer key = site_key(L);
  push_private_table(L, &sites_key);
  int site = lua_rawgeti(L, sites, key) == LUA_TNUMBER ? (int)lua_tointeger(L, -1) : 0;
  if (site == 0 && instance->site_count + 1 < 1 << FAULT_SITE_BITS) {
    site = ++instance->site_count;
    push_with_caller(L, function_name(L));
    lua_rawseti(L, sites, site);
    lua_pushinteger(L, site);
    lua_rawseti(L, sites, key);
  }
  lua_settop(L, top);
  return site;
}

/* Whether this site has not yet given a warning with this format and subject. */
static bool is_new_warning(lua_State *L, const char *subject, const char *format) {
  Digest key = digest_of(subject, strlen(subject));
  key.low += (uint64_t)site_key(L) + (uintptr_t)format;
  push_private_table(L, &warnings_key);
  bool is_new = lua_rawgeti(L, -1, (lua_Integer)key.low) == LUA_TNIL;
  if (is_new) {
    lua_pushboolean(L, true);
    lua_rawseti(L, -3, (lua_Integer)key.low);
  }
  lua_pop(L, 2);
  return is_new;
}

void instance_warn(lua_State *L, const char *subject, const char *format, ...) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (!is_new_warning(L, subject, format)) return;
  int top = lua_gettop(L);
  const char *place = push_with_caller(L, function_name(L));
  embedded_push(L, "util/format", "visible"); /* A warning may quote any name. */
  lua_pushfstring(L, "warning: %s: ", place);
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  lua_concat(L, 2);
  lua_call(L, 1, 1);
  print_notice(NULL, lua_tostring(L, -1));
  lua_settop(L, top);
}

void instance_raise_fault(lua_State *L) {
  int site = 0;
  Error *fault = fault_take(instance_engine(L), &site);
  if (!fault) return;
  push_private_table(L, &sites_key);
  const char *name = lua_rawgeti(L, -1, site) == LUA_TSTRING ? lua_tostring(L, -1) : "gpush";
  lua_pushfstring(L, "%s: %s", name, fault->message);
  error_free(fault);
  lua_error(L);
}

void instance_wait(lua_State *L) {
  Device *device = instance_of(L)->engine.device;
  if (!device) return;
  raise_on_error(L, device_wait(device));
  instance_raise_fault(L);
}

void instance_download(lua_State *L, void *to, const void *from, int64_t bytes) {
  instance_check_computed(L);
  raise_on_error(L, device_download(instance_engine(L)->device, to, from, bytes));
  instance_raise_fault(L);
}

/* A function that can pause has the instance as its third upvalue, and its caller in extra_run.c
 * turns this error into a yield. For any other function this returns. */
static void pause_if_possible(lua_State *L) {
  Instance *instance = instance_of(L);
  instance->extra_run.is_pausing = lua_touserdata(L, lua_upvalueindex(3)) == instance;
  if (instance->extra_run.is_pausing) raise_error(L, "the call has been postponed");
}

/* Ends the run by a yield where it can, since a user's pcall could catch an error. */
void instance_check_computed(lua_State *L) {
  Instance *instance = instance_of(L);
  if (!instance->engine.only_builds) return;
  instance->engine.cache.awaited = NULL;
  pause_if_possible(L);
  if (L == instance->extra_run.thread && lua_isyieldable(L)) lua_yield(L, 0);
  raise_error(L, "precompile has left out a part of this work, so there is no result");
}

static int do_nothing(lua_State *L) {
  (void)L;
  return 0;
}

/* Calls Lua now and then, since Ctrl-C is raised by a debug hook. */
static void await_build(lua_State *L) {
  Engine *engine = &instance_of(L)->engine;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  for (const BackgroundBuild *build = engine->cache.awaited; build && build->item;) {
    lua_pushcfunction(L, do_nothing);
    lua_call(L, 0, 0);
    cache_collect(&engine->cache, engine->device, 0.05);
  }
}

bool instance_should_retry(lua_State *L, Error *error, bool *has_collected) {
  if (error && error->kind == ERROR_POSTPONED) {
    error_free(error);
    pause_if_possible(L);
    await_build(L);
    return true;
  }
  if (!error || error->kind != ERROR_NO_MEMORY || *has_collected) {
    raise_on_error(L, error);
    return false;
  }
  error_free(error);
  lua_gc(L, LUA_GCCOLLECT);
  *has_collected = true;
  return true;
}
