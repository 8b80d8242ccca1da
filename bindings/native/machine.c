/* The embedded Lua's module "machine": what is installed here, for the origin of results and for
 * --doctor. Where something is missing, a function gives nil and the reason. */
#include "bindings/core/api.h"
#include "bindings/core/fields.h"
#include "bindings/core/instance.h"
#include "bindings/native/reason.h"
#include "kernels/jit/binary_tools.h"
#include "kernels/jit/cccl.h"
#include "kernels/jit/compiler.h"
#include "kernels/jit/store.h"
#include "kernels/jit/toolkit.h"
#include "kernels/timing/cupti_library.h"

#include <sys/utsname.h>
#include <unistd.h>

static int host_name(lua_State *L) {
  struct utsname names;
  lua_pushstring(L, uname(&names) == 0 ? names.nodename : NULL);
  return 1;
}

/* gpu(): returns nothing unless a GPU is open. */
static int gpu(lua_State *L) {
  const Engine *engine = &instance_of(L)->engine;
  if (!engine->device || !engine->device->info.is_gpu) return 0;
  const DeviceInfo *info = &engine->device->info;
  lua_newtable(L);
  lua_pushlstring(L, (const char *)info->uuid, sizeof info->uuid);
  lua_setfield(L, -2, "uuid");
  set_boolean(L, "lacks_pools", info->lacks_pools);
  return 1;
}

/* driver(): the latest CUDA that the driver supports, such as 12040. */
static int driver(lua_State *L) {
  const Device *open = instance_of(L)->engine.device;
  DeviceInfo info;
  if (open && open->info.is_gpu)
    info = open->info;
  else
    TRY_OR_GIVE_REASON(L, device_describe_cuda(0, &info));
  lua_pushinteger(L, info.driver_cuda);
  return 1;
}

static int toolkit(lua_State *L) {
  Toolkit chosen;
  Path headers;
  TRY_OR_GIVE_REASON(L, toolkit_choose(&chosen));
  lua_newtable(L);
  set_string(L, "root", chosen.root.text);
  set_string(L, "place", chosen.place);
  set_string(L, "nvrtc", chosen.nvrtc.text);
  set_integer(L, "version", chosen.version);
  if (toolkit_find_headers("cuda_runtime.h", &headers)) set_string(L, "headers", headers.text);
  return 1;
}

/* cccl(): the folder and CUB_VERSION of the CCCL in use, where known, and why impl = "cub" cannot
 * use it, if it cannot. */
static int cccl(lua_State *L) {
  const char *folder = cache_cccl(&instance_of(L)->engine.cache);
  Path cub;
  int version = 0;
  error_free(cccl_describe(folder, &cub, &version));
  lua_newtable(L);
  if (cub.text[0]) set_string(L, "folder", cub.text);
  if (version) set_integer(L, "version", version);
  Error *error = cccl_check_for_cub(folder);
  if (error) set_string(L, "problem", error->message);
  error_free(error);
  return 1;
}

static int give_path(lua_State *L, Error *error, const Path *path) {
  TRY_OR_GIVE_REASON(L, error);
  lua_pushstring(L, path->text);
  return 1;
}

static int nvcc(lua_State *L) {
  Path path;
  return give_path(L, compiler_check_nvcc(&path), &path);
}

static int host_cxx(lua_State *L) {
  Path path;
  return give_path(L, compiler_find_host_cxx(&path), &path);
}

/* tool(name, purpose) */
static int tool(lua_State *L) {
  Path path;
  return give_path(L, binary_tool_find(luaL_checkstring(L, 1), luaL_checkstring(L, 2), &path),
                   &path);
}

static int cupti_file(lua_State *L) {
  Path path;
  return give_path(L, cupti_locate(&path), &path);
}

static int cache(lua_State *L) {
  Store store;
  Error *error = store_open(&store);
  if (!error && access(store.folder.text, W_OK) != 0)
    error = file_error("write", store.folder.text);
  return give_path(L, error, &store.folder);
}

int open_machine(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"host_name", host_name}, {"gpu", gpu},   {"driver", driver},
      {"toolkit", toolkit},     {"cccl", cccl}, {"nvcc", nvcc},
      {"host_cxx", host_cxx},   {"tool", tool}, {"cupti", cupti_file},
      {"cache", cache},         {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
