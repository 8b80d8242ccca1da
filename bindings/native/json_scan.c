/* Nine tenths of a result file are summaries, which differ between states only in their values.
 * These functions cut the values out, so that Jansson parses the rest, their shape, once for many
 * states. They follow only quotes and brackets: Jansson is what checks the syntax. */
#include "bindings/native/json_scan.h"

#include "bindings/core/arguments.h"

#include <float.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>

/* How deep a key is in a state: {"summaries": [{"data": [{"value": ... */
enum { SUMMARIES_DEPTH = 1, VALUE_DEPTH = 5 };
enum { USUAL_VALUES = 32, USUAL_TIME_LENGTH = 20, SHAPE_SLOTS = 256 };

static int depth_change(int c) {
  static const int changes[UCHAR_MAX + 1] = {['{'] = 1, ['['] = 1, ['}'] = -1, [']'] = -1};
  return changes[(unsigned char)c];
}

/* skip(file, max_bytes): reads up to the bracket that closes the one at the file's position.
 * Returns the number of bytes read, or nothing if there is no such bracket within max_bytes. */
static int skip(lua_State *L) {
  FILE *file = check_open_file(L, 1);
  lua_Integer max_bytes = luaL_checkinteger(L, 2), depth = 0;
  for (lua_Integer bytes = 1; bytes <= max_bytes; bytes++) {
    int c = getc_unlocked(file);
    if (c == '"') {
      for (bytes++; (c = getc_unlocked(file)) != '"' && c != EOF; bytes++)
        if (c == '\\') bytes += getc_unlocked(file) != EOF;
    }
    if (c == EOF) break;
    depth += depth_change(c);
    if (depth > 0) continue;
    lua_pushinteger(L, bytes);
    return 1;
  }
  return 0;
}

static const char *after_string(const char *quote) {
  for (const char *at = strchr(quote + 1, '"'); at; at = strchr(at + 1, '"')) {
    const char *before = at;
    while (before[-1] == '\\') before--;
    if ((at - before) % 2 == 0) return at + 1;
  }
  return quote + strlen(quote);
}

static const char *after_spaces(const char *at) {
  while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') at++;
  return at;
}

/* If the string from `at` to `end` is this key, returns the start of its value. Otherwise "". */
static inline const char *value_of_key(const char *at, const char *end, const char *key) {
  if ((size_t)(end - at) != strlen(key) || memcmp(at, key, strlen(key)) != 0) return "";
  at = after_spaces(end);
  return *at == ':' ? after_spaces(at + 1) : "";
}

/* The opening bracket of the state's summaries, or NULL. */
static const char *find_summaries(const char *at) {
  for (int depth = 0; *at;) {
    const char *next = *at == '"' ? after_string(at) : at + 1;
    const char *value = value_of_key(at, next, "\"summaries\"");
    if (depth == SUMMARIES_DEPTH && *value == '[') return value;
    depth += depth_change(*at);
    at = next;
  }
  return NULL;
}

/* The closing quote of a string that is printable ASCII with no escapes, or NULL. */
static const char *end_of_plain_string(const char *at) {
  if (*at != '"') return NULL;
  for (at++; *at >= ' ' && *at <= '~' && *at != '\\'; at++)
    if (*at == '"') return at;
  return NULL;
}

static char *put_digits(char *out, int number) {
  if (number >= 10) out = put_digits(out, number / 10);
  *out = (char)('0' + number % 10);
  return out + 1;
}

/* Copies the summaries that start at `*cursor` to `shape`, and returns the copy's length. A value
 * that is a plain string goes to the list on top of the stack instead, and the copy gets its
 * position there as "value_at". */
static size_t cut_values(lua_State *L, const char **cursor, char *shape) {
  const char *at = *cursor, *copied = at;
  char *out = shape;
  int depth = SUMMARIES_DEPTH, count = 0;
  do {
    if (*at != '"') {
      depth += depth_change(*at++);
      continue;
    }
    const char *next = after_string(at);
    const char *value = depth == VALUE_DEPTH ? value_of_key(at, next, "\"value\"") : "";
    const char *end = end_of_plain_string(value);
    if (end) {
      lua_pushlstring(L, value + 1, (size_t)(end - value - 1));
      lua_rawseti(L, -2, ++count);
      out = stpcpy(mempcpy(out, copied, (size_t)(at - copied)), "\"value_at\":");
      out = put_digits(out, count);
      copied = next = end + 1;
    }
    at = next;
  } while (*at && depth > SUMMARIES_DEPTH);
  *cursor = at;
  return (size_t)((char *)mempcpy(out, copied, (size_t)(at - copied)) - shape);
}

/* Memory that is kept in the memo between calls. New memory for each state would make Lua collect
 * garbage far more often. */
static char *scratch_of(lua_State *L, int memo, size_t size) {
  if (lua_getfield(L, memo, "scratch") != LUA_TUSERDATA || lua_rawlen(L, -1) < size) {
    lua_newuserdatauv(L, size + size / 4, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, memo, "scratch");
  }
  return lua_touserdata(L, -1);
}

/* Pushes the shape's slot in the memo, and then the shape unless the slot already held it. */
static int push_shape(lua_State *L, int memo, const char *shape, size_t length) {
  lua_Integer slot = (lua_Integer)(length % SHAPE_SLOTS);
  bool is_known = lua_rawgeti(L, memo, slot) == LUA_TSTRING && lua_rawlen(L, -1) == length &&
                  memcmp(lua_tostring(L, -1), shape, length) == 0;
  lua_pop(L, 1);
  lua_pushinteger(L, slot);
  if (is_known) return 1;
  lua_pushlstring(L, shape, length);
  lua_pushvalue(L, -1);
  lua_rawseti(L, memo, slot);
  return 2;
}

/* split(file, length, memo): reads a state of that many bytes. `memo` is a table for all the calls
 * on one file. Returns nothing if the state has no summaries. Otherwise returns the list of their
 * values, the state's text with null in their place, and what push_shape pushes. */
static int split(lua_State *L) {
  FILE *file = check_open_file(L, 1);
  size_t length = (size_t)luaL_checkinteger(L, 2);
  /* A shape is at most twice as long as its state. */
  char *text = scratch_of(L, 3, 3 * length + 1), *shape = text + length + 1;
  text[fread(text, 1, length, file)] = '\0';
  const char *start = strlen(text) == length ? find_summaries(text) : NULL, *end = start;
  if (!start) return 0;
  lua_createtable(L, USUAL_VALUES, 0);
  size_t shape_length = cut_values(L, &end, shape);
  text[start - text] = '\0';
  lua_pushfstring(L, "%snull%s", text, end);
  return 2 + push_shape(L, 3, shape, shape_length);
}

/* Pushes the decimal number that the bytes spell. Unlike tonumber, it takes no spaces and no
 * hexadecimal. */
static bool push_number(lua_State *L, const char *bytes, size_t length) {
  char word[200];
  if (length >= sizeof word || strspn(bytes, "0123456789.eE+-") < length) return false;
  memcpy(word, bytes, length);
  word[length] = '\0';
  return lua_stringtonumber(L, word) != 0;
}

/* number(text): returns the number, or nothing. */
static int number(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  return push_number(L, text, length);
}

/* floats(texts, positions): `positions` maps names to positions in the list `texts`. Returns a
 * table with room for a measurement, which maps those names to floats; or nothing if a text is no
 * number. */
static int floats(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 2);
  lua_createtable(L, 0, USUAL_VALUES);
  for (lua_pushnil(L); lua_next(L, 2); lua_settop(L, 4)) {
    size_t length = 0;
    lua_rawget(L, 1);
    const char *text = lua_tolstring(L, -1, &length);
    if (!text || !push_number(L, text, length)) return 0;
    lua_pushvalue(L, 4);
    lua_pushnumber(L, lua_tonumber(L, -2));
    lua_rawset(L, 3);
  }
  return 1;
}

/* times(text): takes times of 0 or more, separated by spaces, and returns a list of floats. If a
 * word is no such time, returns nil and that word. */
static int times(lua_State *L) {
  const char *at = luaL_checkstring(L, 1), *end = at + lua_rawlen(L, 1);
  lua_createtable(L, (int)((end - at) / USUAL_TIME_LENGTH), 0);
  for (lua_Integer count = 1; (at = after_spaces(at)) < end; count++) {
    size_t length = strcspn(at, " \n\r\t");
    lua_Number time = push_number(L, at, length) ? lua_tonumber(L, -1) : -1;
    if (time < 0 || time > DBL_MAX) {
      lua_pushnil(L);
      lua_pushlstring(L, at, length);
      return 2;
    }
    lua_pop(L, 1);
    lua_pushnumber(L, time);
    lua_rawseti(L, -2, count);
    at += length;
  }
  return 1;
}

const luaL_Reg json_scan_functions[] = {{"skip", skip},     {"split", split}, {"number", number},
                                        {"floats", floats}, {"times", times}, {NULL, NULL}};
