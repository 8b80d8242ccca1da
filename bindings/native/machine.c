/* The embedded Lua's module "machine": the facts that identify where a run took place. */
#include "bindings/core/api.h"
#include "bindings/core/fields.h"
#include "bindings/core/instance.h"
#include "kernels/jit/cccl.h"
#include "kernels/jit/toolkit.h"

#include <sys/utsname.h>

static int host_name(lua_State *L) {
  struct utsname names;
  lua_pushstring(L, uname(&names) == 0 ? names.nodename : NULL);
  return 1;
}

/* gpu(): returns nothing unless a GPU is open. Otherwise returns its UUID's bytes, the CUDA version
 * of its driver, and the include folders of the toolkit and of CUB, if they are found. */
static int gpu(lua_State *L) {
  const Engine *engine = &instance_of(L)->engine;
  if (!engine->device || !engine->device->info.is_gpu) return 0;
  const DeviceInfo *info = &engine->device->info;
  lua_newtable(L);
  lua_pushlstring(L, (const char *)info->uuid, sizeof info->uuid);
  lua_setfield(L, -2, "uuid");
  set_integer(L, "driver_cuda", info->driver_cuda);
  Path headers;
  if (toolkit_find("include", &headers)) set_string(L, "toolkit_headers", headers.text);
  CcclOptions cccl;
  error_free(cccl_options(engine->cache.cccl.text[0] ? engine->cache.cccl.text : NULL, &cccl));
  if (cccl.count > 0) set_string(L, "cub_headers", cccl.options[0].text + strlen("-I"));
  return 1;
}

int open_machine(lua_State *L) {
  static const luaL_Reg functions[] = {{"host_name", host_name}, {"gpu", gpu}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
