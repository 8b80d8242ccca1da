#include "bindings/user/grid.h"

static int check_within(lua_State *L, int index, const char *what, int min, int max) {
  int64_t value = 0;
  index = lua_absindex(L, index);
  if (!to_whole(L, index, &value) || value < min || value > max)
    raise_expected(L, index, what, lua_pushfstring(L, "a whole number from %d to %d", min, max));
  return (int)value;
}

/* Reads the dimensions of a grid, a block or a cluster: a number, or a list of up to three. */
static void read_extent(lua_State *L, const char *name, int min, const int *max, int *extent) {
  lua_getfield(L, 2, name);
  int index = lua_gettop(L);
  extent[1] = extent[2] = 1;
  if (!lua_istable(L, index)) {
    extent[0] = check_within(L, index, name, min, max[0]);
    return;
  }
  lua_Integer count = (lua_Integer)lua_rawlen(L, index);
  if (count < 1 || count > 3)
    raise_error(L, "%s must be a number or a list of 1 to 3, got a list of %I", name, count);
  for (int i = 0; i < count; i++) {
    const char *what = lua_pushfstring(L, "%s[%d]", name, i + 1);
    lua_rawgeti(L, index, i + 1);
    extent[i] = check_within(L, -1, what, min, max[i]);
    lua_pop(L, 2);
  }
}

static Grid read_block(lua_State *L, const char *const *known) {
  if (!lua_istable(L, 2))
    raise_expected(L, 2, "the configuration", "a table such as {grid = 1024, block = 256}");
  int top = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1))
    check_choice(L, top + 1, "launch option", known);
  Grid grid = {0};
  read_extent(L, "block", 1, (const int[]){1024, 1024, 64}, grid.threads);
  if (push_option(L, 2, "shared")) grid.shared_bytes = check_within(L, -1, "shared", 0, INT32_MAX);
  lua_settop(L, top);
  return grid;
}

Grid grid_read_block(lua_State *L) {
  return read_block(L, (const char *[]){"grid", "block", "shared", NULL});
}

Grid grid_read(lua_State *L, bool is_cooperative) {
  static const int max_blocks[] = {INT32_MAX, 65535, 65535};
  static const char *const known[] = {"grid",    "block",       "shared", "stream",
                                      "cluster", "cooperative", NULL};
  int top = lua_gettop(L);
  Grid grid = read_block(L, known);
  read_extent(L, "grid", 0, max_blocks, grid.blocks);
  if (push_option(L, 2, "cluster")) read_extent(L, "cluster", 1, max_blocks, grid.cluster);
  grid.is_cooperative = boolean_option(L, 2, "cooperative", is_cooperative);
  lua_settop(L, top);
  return grid;
}
