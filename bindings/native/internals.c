/* What the embedded Lua needs of gpush beyond the public API: its module "internals". */
#include "bindings/core/api.h"
#include "bindings/core/fields.h"
#include "bindings/core/foreign_names.h"
#include "bindings/core/suggestion.h"
#include "bindings/handles/buffer.h"
#include "kernels/support/digest.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* caller(): gives the "file:line" of the user's code, or "". */
static int caller(lua_State *L) {
  lua_Debug frame;
  if (find_caller(L, &frame))
    lua_pushfstring(L, "%s:%d", frame.short_src, frame.currentline);
  else
    lua_pushliteral(L, "");
  return 1;
}

static int describe(lua_State *L) {
  push_description(L, 1);
  return 1;
}

/* suggestion(what, name, known): see push_suggestion. */
static int suggestion(lua_State *L) {
  const char *what = luaL_checkstring(L, 1), *name = luaL_checkstring(L, 2);
  push_suggestion(L, what, name, push_string_array(L, 3));
  return 1;
}

/* Lists the rows of core/foreign_names.c. */
static int list_foreign_names(lua_State *L) {
  lua_newtable(L);
  for (const ForeignNames *row = foreign_names; row->what; row++) {
    lua_newtable(L);
    set_string(L, "what", row->what);
    set_string(L, "names", row->names);
    set_string(L, "equivalent", row->equivalent);
    set_string(L, "note", row->note);
    set_string(L, "beside", row->beside);
    lua_rawseti(L, -2, row - foreign_names + 1);
  }
  return 1;
}

/* Gives "buffer", "iterator" or nothing. */
static int kind(lua_State *L) {
  const Handle *handle = handle_test(L, 1);
  if (!handle) return 0;
  lua_pushstring(L, handle->kind == ITERATOR_BUFFER ? "buffer" : "iterator");
  return 1;
}

typedef enum Laziness { STORED, REARRANGED, COMPUTED } Laziness;

/* Pops a handle, and returns the greatest laziness of its nodes. */
static Laziness pop_laziness(lua_State *L) {
  const Handle *handle = lua_touserdata(L, -1);
  IteratorKind node = handle->kind;
  Laziness greatest = REARRANGED;
  if (node == ITERATOR_BUFFER || node == ITERATOR_SLICE || node == ITERATOR_ZIP) greatest = STORED;
  if (node == ITERATOR_TRANSFORM || node == ITERATOR_PERMUTATION) greatest = COMPUTED;
  luaL_checkstack(L, 1, NULL);
  for (int i = 1; i <= handle->part_count; i++) {
    lua_getiuservalue(L, -1, i);
    Laziness part = pop_laziness(L);
    if (part > greatest) greatest = part;
  }
  lua_pop(L, 1);
  return handle->was_output ? STORED : greatest;
}

/* laziness(x): how much is left to do when a buffer or an iterator is read. Gives 0 if its items
 * are stored, 2 if a function or a gather makes them, and 1 for anything between, such as a
 * reversal. */
static int laziness(lua_State *L) {
  lua_settop(L, 1);
  lua_pushinteger(L, handle_test(L, 1) ? pop_laziness(L) : STORED);
  return 1;
}

static bool replace_by_stored(lua_State *L);

/* Pushes what the parts of the output at `index` store, and returns how many store anything. */
static int push_stored_parts(lua_State *L, int index) {
  const Handle *handle = lua_touserdata(L, index);
  int count = 0;
  for (int i = 1; i <= handle->part_count; i++) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getiuservalue(L, index, i);
    if (replace_by_stored(L))
      count++;
    else if (handle->kind != ITERATOR_ZIP)
      break;
  }
  return count;
}

/* Replaces the handle at the top of the stack by a readable iterator over what it stores. If it
 * stores nothing, pops it and returns false. */
static bool replace_by_stored(lua_State *L) {
  int index = lua_gettop(L);
  Handle *handle = lua_touserdata(L, index);
  if (handle->readable) return true;
  int count = push_stored_parts(L, index);
  if (count > 0 && handle->kind != ITERATOR_TRANSFORM_OUTPUT) {
    Handle *copy = handle_push(L, handle->kind, handle_length(L, handle), index + 1, count);
    memcpy(copy->words, handle->words, sizeof copy->words);
  }
  lua_copy(L, -1, index);
  lua_settop(L, count > 0 ? index : index - 1);
  return count > 0;
}

/* stored(x): gives x if it is readable. For an output-only iterator, gives an iterator over the
 * memory that it writes, if it writes any. */
static int stored(lua_State *L) {
  lua_settop(L, 1);
  return handle_test(L, 1) && replace_by_stored(L);
}

/* Each setup gets the same default seeds, which are far from those that code outside it gets. */
static int restart_seeds(lua_State *L) {
  instance_of(L)->next_seed = (uint64_t)1 << 47;
  return 0;
}

static int restore_seeds(lua_State *L) {
  instance_of(L)->next_seed = (uint64_t)lua_tointeger(L, lua_upvalueindex(1));
  return 0;
}

/* save_seeds(): gives a value whose __close puts the default seeds back as they are now. A sweep
 * holds one, so that later items repeat no setup's, and do not depend on which states ran. */
static int save_seeds(lua_State *L) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushinteger(L, (lua_Integer)instance_of(L)->next_seed);
  lua_pushcclosure(L, restore_seeds, 1);
  lua_setfield(L, -2, "__close");
  lua_setmetatable(L, -2);
  return 1;
}

/* The shell's exit status depends on this count. */
static int count_failed_state(lua_State *L) {
  static const char key[] = "gpush.failed_states";
  lua_getfield(L, LUA_REGISTRYINDEX, key);
  lua_pushinteger(L, lua_tointeger(L, -1) + 1);
  lua_setfield(L, LUA_REGISTRYINDEX, key);
  return 0;
}

/* Pushes nothing unless the descriptor is a terminal. */
static int push_width(lua_State *L, int descriptor) {
  enum { USUAL_WIDTH = 80 };
  struct winsize size;
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  lua_pushinteger(L, size.ws_col > 0 ? size.ws_col : USUAL_WIDTH);
  return 1;
}

static int stdout_width(lua_State *L) { return push_width(L, STDOUT_FILENO); }
static int stderr_width(lua_State *L) { return push_width(L, STDERR_FILENO); }

static int device_faults(lua_State *L) {
  lua_pushinteger(L, device_faults_raised(L));
  return 1;
}

/* digest(text): gives 32 hexadecimal digits. */
static int digest(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  Digest bits = digest_of(text, length);
  char digits[2 * sizeof bits + 1];
  (void)snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, bits.high, bits.low);
  lua_pushstring(L, digits);
  return 1;
}

int open_internals(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"caller", caller},
      {"describe", describe},
      {"suggestion", suggestion},
      {"foreign_names", list_foreign_names},
      {"kind", kind},
      {"laziness", laziness},
      {"stored", stored},
      {"restart_seeds", restart_seeds},
      {"save_seeds", save_seeds},
      {"count_failed_state", count_failed_state},
      {"device_faults", device_faults},
      {"digest", digest},
      {"stdout_width", stdout_width},
      {"stderr_width", stderr_width},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
