/* The Lua functions that make iterators which use no memory, except for the random ones. */
#include "bindings/core/api.h"
#include "bindings/handles/counting.h"
#include "bindings/handles/item.h"
#include "bindings/handles/iterators.h"

static int counting(lua_State *L) {
  int last = lua_gettop(L);
  expect_arguments(L, 3);
  if (last > 0 && last < 3 && lua_type(L, last) == LUA_TSTRING) lua_rotate(L, last, -1);
  Type type = lua_isnil(L, 3) ? (Type){0} : check_type(L, 3, "the type");
  if (type.tuple) raise_expected(L, 3, "the type", "a scalar type");
  counting_push(L, 1, type);
  return 1;
}

static int constant(lua_State *L) {
  expect_arguments(L, 2);
  Type type = lua_isnil(L, 2) ? item_natural_type(L, 1, "the value") : check_type(L, 2, "the type");
  iterator_push_constant(L, 1, "the value", type);
  return 1;
}

static int discard(lua_State *L) {
  expect_arguments(L, 0);
  handle_push(L, ITERATOR_DISCARD, UNBOUNDED, 1, 0)->readable = false;
  return 1;
}

const luaL_Reg generator_functions[] = {
    {"counting", counting}, {"constant", constant}, {"discard", discard}, {NULL, NULL}};
