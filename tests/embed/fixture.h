/* What the tests of gpush.h share. The "host's own memory" is a buffer of a second Lua state:
 * that is real device memory on every back end, and is read through another stream. */
#pragma once

#include "tests/embed/host.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { LENGTH = 1000 };

typedef struct Fixture {
  lua_State *L, *owner;
  void *memory; /* LENGTH items of i32: 0, 1, 2, ... */
  int releases;
  lua_Integer last_item_at_release;
} Fixture;

#define RUN(L, code) assert_true(host_run(L, code))
#define OK(call) assert_int_equal(call, LUA_OK)

static inline lua_Integer evaluate(lua_State *L, const char *code) {
  RUN(L, code);
  lua_Integer value = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

static inline void fails(lua_State *L, int status, const char *text) {
  assert_int_equal(status, LUA_ERRRUN);
  const char *message = lua_tostring(L, -1);
  if (!strstr(message, text)) fail_msg("got \"%s\", want \"%s\"", message, text);
  lua_pop(L, 1);
}

static inline void lua_fails(lua_State *L, const char *code, const char *text) {
  OK(luaL_loadstring(L, code));
  fails(L, lua_pcall(L, 0, 0, 0), text);
}

static inline int set_up(void **state) {
  Fixture *f = *state = calloc(1, sizeof *f);
  f->L = host_open();
  f->owner = host_open();
  RUN(f->owner, "own = gpu.sequence(gpu.buffer('i32', 1000)); gpu.sync(); return own");
  return gpush_get_buffer(f->owner, -1, &f->memory, NULL, NULL);
}

static inline int tear_down(void **state) {
  Fixture *f = *state;
  if (f->L) lua_close(f->L);
  lua_close(f->owner);
  free(f);
  return 0;
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
