/* The functions of `gpu` for devices and caches, such as gpu.device, gpu.configure and
 * gpu.cache_stats. */
#include "bindings/core/api.h"
#include "bindings/core/embedded.h"
#include "bindings/core/fields.h"
#include "bindings/core/instance.h"
#include "kernels/jit/cccl.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/store.h"

static void push_info(lua_State *L, const DeviceInfo *info) {
  lua_newtable(L);
  set_string(L, "backend", info->is_gpu ? "cuda" : "host");
  set_string(L, "name", info->name);
  set_integer(L, "index", info->index);
  set_integer(L, "memory", info->memory);
  set_integer(L, "architecture", info->architecture);
  set_integer(L, "sm_count", info->sm_count);
  set_integer(L, "l2_bytes", info->l2_bytes);
  set_number(L, "peak_bandwidth", info->peak_bandwidth);
  set_integer(L, "bus_width", info->bus_width);
  set_boolean(L, "ecc", info->has_ecc);
}

static int device(lua_State *L) {
  expect_arguments(L, 0);
  push_info(L, &instance_engine(L)->device->info);
  return 1;
}

static int devices(lua_State *L) {
  expect_arguments(L, 0);
  int gpus = 0;
  error_free(device_count_cuda(&gpus));
  DeviceInfo info;
  lua_newtable(L);
  for (int i = 0; i <= gpus; i++) {
    if (i < gpus)
      raise_on_error(L, device_describe_cuda(i, &info));
    else
      device_describe_host(&info);
    push_info(L, &info);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static void check_device_unchanged(lua_State *L, const Instance *instance, BackendChoice backend,
                                   int64_t index) {
  if (!instance->engine.device) return;
  const DeviceInfo *info = &instance->engine.device->info;
  bool other_backend = backend == (info->is_gpu ? BACKEND_HOST : BACKEND_CUDA);
  if (other_backend || (index >= 0 && index != info->index))
    raise_error(L, "the back end and device are fixed at first use, and %s is in use", info->name);
}

/* Like expect_options, with the names in the table of settings (config/definitions.lua). The module
 * "configure" keeps those strings alive. */
static void expect_settings(lua_State *L) {
  enum { MAX_SETTINGS = 128 };
  const char *names[MAX_SETTINGS + 1] = {NULL};
  embedded_push(L, "configure", "names");
  for (int i = 0; i < MAX_SETTINGS; i++) {
    lua_rawgeti(L, -1, i + 1);
    names[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  expect_options(L, 0, 0, names);
}

static void apply_lua_settings(lua_State *L) {
  embedded_push(L, "configure", "apply");
  lua_pushvalue(L, 1);
  lua_call(L, 1, 0);
}

/* Checks every setting before it stores any, so that a refused call changes nothing. */
static int configure(lua_State *L) {
  expect_settings(L);
  Instance *instance = instance_of(L);
  int backend_at = push_option(L, 1, "backend"), device_at = push_option(L, 1, "device");
  BackendChoice backend =
      backend_at ? check_choice(L, backend_at, "backend", backend_names) : BACKEND_UNSET;
  int64_t index = device_at ? check_count(L, device_at, "device") : -1;
  if (index > INT_MAX) raise_expected(L, device_at, "device", "the number of a GPU");
  check_device_unchanged(L, instance, backend, index);
  Path cccl = instance->engine.cache.cccl;
  if (push_option(L, 1, "cccl"))
    raise_on_error(L, cccl_resolve(check_string(L, lua_gettop(L), "cccl"), &cccl));
  apply_lua_settings(L);
  instance->engine.cache.cccl = cccl;
  if (backend_at) instance->backend = backend;
  if (device_at) instance->device_index = (int)index;
  return 0;
}

static int impls(lua_State *L) {
  expect_arguments(L, 0);
  const Engine *engine = instance_engine(L);
  bool is_gpu = engine->device->info.is_gpu;
  Error *lack = is_gpu ? compiler_check_cub(cache_cccl(&engine->cache)) : NULL;
  bool has_cub = is_gpu && !lack;
  error_free(lack);
  lua_newtable(L);
  if (has_cub) {
    lua_pushliteral(L, "cub");
    lua_rawseti(L, -2, 1);
  }
  lua_pushliteral(L, "gpush");
  lua_rawseti(L, -2, 1 + has_cub);
  return 1;
}

static int sync_all(lua_State *L) {
  expect_arguments(L, 0);
  instance_wait(L);
  return 0;
}

static int memory(lua_State *L) {
  expect_arguments(L, 0);
  Device *open = instance_engine(L)->device;
  int64_t free_bytes = 0;
  raise_on_error(L, open->backend->free_bytes(open, &free_bytes));
  lua_newtable(L);
  set_integer(L, "used", instance_of(L)->used);
  set_integer(L, "free", free_bytes + workspace_kept_bytes(&instance_engine(L)->workspace));
  set_integer(L, "total", open->info.memory);
  return 1;
}

static int cache_stats(lua_State *L) {
  expect_arguments(L, 0);
  const CacheStats *stats = &instance_of(L)->engine.cache.stats;
  lua_newtable(L);
  set_integer(L, "compiles", stats->compiles);
  set_integer(L, "memory_hits", stats->memory_hits);
  set_integer(L, "disk_hits", stats->disk_hits);
  set_number(L, "compile_seconds", stats->compile_seconds);
  return 1;
}

static int clear_all_caches(lua_State *L) {
  expect_options(L, 0, 0, (const char *[]){"disk", NULL});
  bool disk = boolean_option(L, 1, "disk", true);
  Engine *engine = &instance_of(L)->engine;
  instance_wait(L);
  cache_clear(&engine->cache, engine->device);
  engine->cache.ignore_disk = disk;
  return 0;
}

static int clear_disk_cache(lua_State *L) {
  expect_arguments(L, 0);
  Path folder;
  raise_on_error(L, store_locate(&folder));
  raise_on_error(L, store_clear(&folder));
  lua_pushstring(L, folder.text);
  return 1;
}

const luaL_Reg device_functions[] = {
    {"device", device},
    {"devices", devices},
    {"configure", configure},
    {"impls", impls},
    {"sync", sync_all},
    {"memory", memory},
    {"cache_stats", cache_stats},
    {"clear_all_caches", clear_all_caches},
    {"clear_disk_cache", clear_disk_cache},
    {NULL, NULL},
};
