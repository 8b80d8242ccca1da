/* JSON text to and from Lua values, by Jansson: the embedded Lua's module "json". */
#include "bindings/api.h"

#include <jansson.h>

static int release_tree(lua_State *L) {
  json_t **tree = lua_touserdata(L, 1);
  json_decref(*tree);
  *tree = NULL;
  return 0;
}

/* A place for a tree, which is released when the running function ends or raises. */
static json_t **push_tree(lua_State *L) {
  json_t **tree = lua_newuserdatauv(L, sizeof(json_t *), 0);
  *tree = NULL;
  if (luaL_newmetatable(L, "gpush.json"))
    luaL_setfuncs(L, (luaL_Reg[]){{"__close", release_tree}, {"__gc", release_tree}, {NULL, NULL}},
                  0);
  lua_setmetatable(L, -2);
  lua_toclose(L, -1);
  return tree;
}

static void push_value(lua_State *L, json_t *value);

/* A null item becomes false, so that the list has no holes. */
static void push_array(lua_State *L, json_t *array) {
  lua_newtable(L);
  for (size_t i = 0; i < json_array_size(array); i++) {
    json_t *item = json_array_get(array, i);
    push_value(L, json_is_null(item) ? json_false() : item);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void push_object(lua_State *L, json_t *object) {
  lua_newtable(L);
  for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
    push_value(L, json_object_iter_value(at));
    lua_setfield(L, -2, json_object_iter_key(at));
  }
}

static void push_value(lua_State *L, json_t *value) {
  luaL_checkstack(L, 3, "JSON nested too deeply");
  if (json_is_object(value))
    push_object(L, value);
  else if (json_is_array(value))
    push_array(L, value);
  else if (json_is_string(value))
    lua_pushlstring(L, json_string_value(value), json_string_length(value));
  else if (json_is_integer(value))
    lua_pushinteger(L, json_integer_value(value));
  else if (json_is_real(value))
    lua_pushnumber(L, json_real_value(value));
  else if (json_is_boolean(value))
    lua_pushboolean(L, json_is_true(value));
  else
    lua_pushnil(L);
}

/* decode(text): gives a table, or nil and what is wrong. */
static int decode(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  json_t **tree = push_tree(L);
  json_error_t error;
  *tree = json_loadb(text, length, JSON_ALLOW_NUL, &error);
  if (*tree) {
    push_value(L, *tree);
    return 1;
  }
  lua_pushnil(L);
  lua_pushfstring(L, "line %d, column %d: %s", error.line, error.column, error.text);
  return 2;
}

/* A table with a first item, or with nothing in it, is a list. */
static json_t *new_container(lua_State *L) {
  if (lua_rawlen(L, -1) > 0) return json_array();
  lua_pushnil(L);
  if (!lua_next(L, -2)) return json_array();
  lua_pop(L, 2);
  return json_object();
}

/* For the value on top of the stack. NULL if JSON has no such value. */
static json_t *new_node(lua_State *L) {
  if (lua_istable(L, -1)) return new_container(L);
  if (lua_isboolean(L, -1)) return json_boolean(lua_toboolean(L, -1));
  if (lua_isinteger(L, -1)) return json_integer(lua_tointeger(L, -1));
  if (lua_type(L, -1) == LUA_TNUMBER) return json_real(lua_tonumber(L, -1));
  if (lua_type(L, -1) != LUA_TSTRING) return NULL;
  return json_stringn(lua_tostring(L, -1), lua_rawlen(L, -1));
}

static void refuse_value(lua_State *L) {
  luaL_error(L, "JSON cannot hold %s", push_description(L, lua_gettop(L)));
}

/* Pops the node's value. A child joins the tree before it is filled, so an error leaks nothing. */
static void fill(lua_State *L, json_t *node) {
  luaL_checkstack(L, 4, "tables nested too deeply");
  for (lua_Integer i = 1; json_is_array(node) && i <= (lua_Integer)lua_rawlen(L, -1); i++) {
    lua_rawgeti(L, -1, i);
    json_t *child = new_node(L);
    if (json_array_append_new(node, child) != 0) refuse_value(L);
    fill(L, child);
  }
  if (json_is_object(node)) {
    for (lua_pushnil(L); lua_next(L, -2);) {
      const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
      json_t *child = new_node(L);
      if (json_object_set_new(node, key, child) != 0) refuse_value(L);
      fill(L, child);
    }
  }
  lua_pop(L, 1);
}

/* encode(table): strings must be UTF-8 and numbers finite. Keys are sorted. */
static int encode(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  json_t **tree = push_tree(L);
  lua_pushvalue(L, 1);
  *tree = new_node(L);
  fill(L, *tree);
  size_t flags = JSON_INDENT(2) | JSON_SORT_KEYS, length = json_dumpb(*tree, NULL, 0, flags);
  char *text = lua_newuserdatauv(L, length, 0);
  if (length == 0 || json_dumpb(*tree, text, length, flags) != length)
    return luaL_error(L, "not enough memory");
  lua_pushlstring(L, text, length);
  return 1;
}

int open_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"decode", decode}, {"encode", encode}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
