/* A C host that lends its own device memory to a Lua script, and reads the script's result. */
#include "device.h"

#include <gpush.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READINGS = 10000, MAX_SHOWN = 8 };

/* gpush's functions report errors as lua_pcall does. */
static void check(lua_State *L, int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "embed: %s\n", luaL_tolstring(L, -1, NULL));
  lua_close(L);
  exit(EXIT_FAILURE);
}

static void *make_readings(Device device) {
  static int32_t items[READINGS];
  for (int i = 0; i < READINGS; i++) items[i] = i * 7919 % READINGS;
  void *readings = device_allocate(device, sizeof items);
  device_copy(device, readings, items, sizeof items);
  return readings;
}

/* The buffer is at the top of the stack, which keeps its memory alive. */
static void print_result(lua_State *L, Device device) {
  void *address = NULL;
  const char *type = NULL;
  int64_t length = 0;
  check(L, gpush_get_buffer(L, -1, &address, &type, &length));
  check(L, gpush_sync(L));
  printf("C got %lld items of %s:", (long long)length, type);
  int32_t items[MAX_SHOWN];
  int64_t shown = length < MAX_SHOWN ? length : MAX_SHOWN;
  if (strcmp(type, "i32") != 0) shown = 0;
  device_copy(device, items, address, (size_t)shown * sizeof *items);
  for (int i = 0; i < shown; i++) printf(" %d", items[i]);
  puts(shown < length ? " ..." : "");
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: embed filter.lua\n", stderr);
    return EXIT_FAILURE;
  }
  lua_State *L = luaL_newstate();
  if (!L) return EXIT_FAILURE;
  luaL_openlibs(L);
  luaL_requiref(L, "gpush", luaopen_gpush, 0);

  /* The memory must be on the device that gpush has chosen: a GPU, or the host if there is none. */
  Device device;
  check(L, gpush_get_device(L, &device.gpu, &device.stream));
  void *readings = make_readings(device);
  check(L, gpush_push_buffer(L, readings, "i32", READINGS, NULL, NULL));
  int buffer = lua_gettop(L);

  check(L, luaL_loadfile(L, argv[1]));
  lua_pushvalue(L, buffer);
  check(L, lua_pcall(L, 1, 1, 0));
  print_result(L, device);

  /* After this, no reference that the script has kept to the buffer can reach the memory. */
  check(L, gpush_end_buffer(L, buffer));
  device_free(device, readings);
  lua_close(L);
  return EXIT_SUCCESS;
}
