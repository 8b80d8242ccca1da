#include "bindings/user/stream.h"

#include "bindings/core/api.h"
#include "bindings/core/closing.h"
#include "kernels/backend/stream.h"

#define STREAM_NAME "gpush.stream"

Stream *stream_check(lua_State *L, int index, const char *what) {
  Stream **stream = luaL_testudata(L, index, STREAM_NAME);
  if (!stream || !*stream) raise_expected(L, index, what, "a stream from gpu.stream()");
  return *stream;
}

bool stream_any_busy(lua_State *L) {
  const Instance *instance = instance_of(L);
  return instance && instance->engine.device && streams_are_busy(instance->engine.device);
}

static int sync_stream(lua_State *L) {
  expect_arguments(L, 1);
  raise_on_error(L,
                 stream_wait(instance_engine(L)->device, stream_check(L, 1, "the first argument")));
  return 0;
}

static int finalize(lua_State *L) {
  Stream **stream = luaL_testudata(L, 1, STREAM_NAME);
  Device *device = instance_of(L)->engine.device;
  if (stream && *stream && device) stream_close(device, *stream);
  if (stream) *stream = NULL;
  return 0;
}

static void push_metatable(lua_State *L) {
  if (!luaL_newmetatable(L, STREAM_NAME)) return;
  register_functions(L, (const luaL_Reg[]){{"__gc", finalize}, {NULL, NULL}});
  lua_newtable(L);
  register_functions(L, (const luaL_Reg[]){{"sync", sync_stream}, {NULL, NULL}});
  lua_setfield(L, -2, "__index");
}

/* Also loads the timer's kernels, which could not be loaded once a persistent kernel is running. */
static int new_stream(lua_State *L) {
  expect_arguments(L, 0);
  Device *device = instance_gpu_engine(L)->device;
  preload_timer(L);
  Stream **stream = lua_newuserdatauv(L, sizeof(Stream *), 0);
  *stream = NULL;
  push_metatable(L);
  lua_setmetatable(L, -2);
  closing_watch(L);
  raise_on_error(L, stream_open(device, stream));
  return 1;
}

const luaL_Reg stream_functions[] = {{"stream", new_stream}, {NULL, NULL}};
