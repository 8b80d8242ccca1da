/* The embedded Lua's module "json", which uses Jansson to convert between JSON and Lua values. */
#include "bindings/core/api.h"
#include "bindings/core/objects.h"
#include "bindings/native/json_scan.h"

#include <jansson.h>

#define DECODING (JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES)

/* Owns Jansson's allocations, so that a Lua error does not leak them. */
typedef struct Tree {
  json_t *root;
  char *text;
} Tree;

/* The text is freed by Jansson's allocator, which the host program may have replaced. */
static int release_tree(lua_State *L) {
  Tree *tree = lua_touserdata(L, 1);
  json_free_t release = NULL;
  json_get_alloc_funcs(NULL, &release);
  json_decref(tree->root);
  if (tree->text) release(tree->text);
  *tree = (Tree){0};
  return 0;
}

/* Pushes an empty tree, which is released when the running function returns or raises an error. */
static Tree *push_tree(lua_State *L) {
  Tree *tree = push_owner(L, sizeof *tree, release_tree);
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

/* peek(file): skips white space, and returns the next character unread, or "" at the end. */
static int peek(lua_State *L) {
  FILE *file = check_open_file(L, 1);
  int next = getc(file);
  while (next == ' ' || next == '\n' || next == '\r' || next == '\t') next = getc(file);
  (void)ungetc(next, file);
  lua_pushlstring(L, &(char){(char)next}, next != EOF);
  return 1;
}

typedef struct Source {
  FILE *file;
  lua_Integer allowed; /* The bytes that may still be read. */
  bool is_cut;         /* The value is longer than was allowed. */
} Source;

static size_t read_more(void *bytes, size_t size, void *data) {
  Source *source = data;
  source->is_cut = source->allowed < 0;
  size_t got = source->is_cut ? 0 : fread(bytes, 1, size, source->file);
  source->allowed -= (lua_Integer)got;
  return got;
}

/* decode(file, max_bytes, is_wanted): parses one value, and leaves the file just after the value or
 * the syntax error. Returns true, and the value if it is wanted. Returns false and a message for a
 * syntax error, and false alone for a value longer than max_bytes. */
static int decode(lua_State *L) {
  Source source = {.file = check_open_file(L, 1), .allowed = luaL_checkinteger(L, 2)};
  bool is_wanted = lua_toboolean(L, 3);
  Tree *tree = push_tree(L);
  off_t start = ftello(source.file);
  json_error_t error = {0};
  tree->root = json_load_callback(read_more, &source, DECODING | JSON_DISABLE_EOF_CHECK, &error);
  /* After most failed allocations, Jansson sets no error code. */
  if (!tree->root && json_error_code(&error) == json_error_unknown)
    return luaL_error(L, "not enough memory");
  bool is_read = fseeko(source.file, start + error.position, SEEK_SET) == 0 && tree->root;
  lua_pushboolean(L, is_read && !source.is_cut);
  if (source.is_cut) return 1;
  if (is_read)
    push_value(L, is_wanted ? tree->root : json_null());
  else
    lua_pushstring(L, error.text);
  return 2;
}

/* parse(text): returns the value, or nil if the text is not JSON. */
static int parse(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  Tree *tree = push_tree(L);
  tree->root = json_loadb(text, length, DECODING, NULL);
  push_value(L, tree->root);
  return 1;
}

/* A table that has an item 1, or is empty, becomes an array. Any other becomes an object. */
static json_t *new_container(lua_State *L) {
  if (lua_rawlen(L, -1) > 0) return json_array();
  lua_pushnil(L);
  if (!lua_next(L, -2)) return json_array();
  lua_pop(L, 2);
  return json_object();
}

/* Makes a node, with no children yet, for the value on top of the stack. Returns NULL if JSON
 * cannot hold the value. */
static json_t *new_node(lua_State *L) {
  if (lua_istable(L, -1)) return new_container(L);
  if (lua_isboolean(L, -1)) return json_boolean(lua_toboolean(L, -1));
  if (lua_isinteger(L, -1)) return json_integer(lua_tointeger(L, -1));
  if (lua_type(L, -1) == LUA_TNUMBER) return json_real(lua_tonumber(L, -1));
  if (lua_type(L, -1) != LUA_TSTRING) return NULL;
  return json_stringn(lua_tostring(L, -1), lua_rawlen(L, -1));
}

static void raise_bad_value(lua_State *L) {
  luaL_error(L, "JSON cannot hold %s", push_description(L, lua_gettop(L)));
}

/* Adds the children of the value on top of the stack to `node`, and pops the value. Each child
 * joins the tree before it is filled, so an error leaks nothing. */
static void fill(lua_State *L, json_t *node) {
  luaL_checkstack(L, 4, "tables nested too deeply");
  for (lua_Integer i = 1; json_is_array(node) && i <= (lua_Integer)lua_rawlen(L, -1); i++) {
    lua_rawgeti(L, -1, i);
    json_t *child = new_node(L);
    if (json_array_append_new(node, child) != 0) raise_bad_value(L);
    fill(L, child);
  }
  if (json_is_object(node)) {
    for (lua_pushnil(L); lua_next(L, -2);) {
      const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
      json_t *child = new_node(L);
      if (json_object_set_new(node, key, child) != 0) raise_bad_value(L);
      fill(L, child);
    }
  }
  lua_pop(L, 1);
}

/* encode(value): returns one line, with sorted keys. Strings must be UTF-8 and numbers finite. */
static int encode(lua_State *L) {
  lua_settop(L, 1);
  Tree *tree = push_tree(L);
  lua_pushvalue(L, 1);
  tree->root = new_node(L);
  if (!tree->root) raise_bad_value(L);
  fill(L, tree->root);
  tree->text = json_dumps(tree->root, JSON_ENCODE_ANY | JSON_SORT_KEYS);
  if (!tree->text) return luaL_error(L, "not enough memory");
  lua_pushstring(L, tree->text);
  return 1;
}

int open_json(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"peek", peek}, {"decode", decode}, {"parse", parse}, {"encode", encode}, {NULL, NULL}};
  luaL_newlib(L, functions);
  luaL_setfuncs(L, json_scan_functions, 0);
  return 1;
}
