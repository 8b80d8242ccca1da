#include "bindings/handles/handle_arguments.h"

#include "bindings/handles/list.h"

static void check_parts_live(lua_State *L, int index, Handle *handle) {
  handle_check_live(L, handle);
  luaL_checkstack(L, 4, NULL);
  for (int i = 1; i <= handle->part_count; i++) {
    lua_getiuservalue(L, index, i);
    check_parts_live(L, -1, lua_touserdata(L, -1));
    lua_pop(L, 1);
  }
}

Handle *handle_check(lua_State *L, int index, const char *what) {
  Handle *handle = handle_test(L, index);
  if (!handle) raise_expected(L, index, what, "a buffer or an iterator");
  check_parts_live(L, index, handle);
  return handle;
}

/* Work that only uploads a list for an iterator has computed nothing, and the timer must learn that
 * from the work's first run. In later runs the timer must still see that a long upload waits. */
static void upload_input(lua_State *L, int index) {
  bool is_observed = !instance_engine(L)->traffic.counting;
  list_upload(L, index, NULL, MEMORY_DEVICE, is_observed)->handle.writable = false;
  lua_replace(L, index);
}

Handle *handle_check_input(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  if (lua_istable(L, index)) upload_input(L, index);
  if (!lua_isuserdata(L, index)) raise_expected(L, index, what, "a buffer, an iterator or a list");
  Handle *handle = handle_check(L, index, what);
  if (!handle->readable)
    raise_error(L, "%s must be readable, got an iterator for output only", what);
  return handle;
}

Handle *handle_check_output(lua_State *L, int index, const char *what) {
  Handle *handle = handle_check(L, index, what);
  if (!handle->writable) raise_error(L, "%s must be writable, got a read-only iterator", what);
  return handle;
}

Handle *handle_check_any(lua_State *L, int index, const char *what) {
  return handle_test(L, index) ? handle_check(L, index, what) : handle_check_input(L, index, what);
}
