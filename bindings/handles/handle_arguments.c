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

/* Uploads a list that is given as an input. The timer does not see the upload in the work's first,
 * untimed run, so that it can tell that work which only makes an iterator has computed nothing. It
 * does see the upload in later runs, since a long upload waits for the device. */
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
  if (!handle->writable)
    raise_error(L, "%s must be writable, got a read-only %s", what,
                handle->kind == ITERATOR_BUFFER ? "buffer" : "iterator");
  return handle;
}

Handle *handle_check_any(lua_State *L, int index, const char *what) {
  return handle_test(L, index) ? handle_check(L, index, what) : handle_check_input(L, index, what);
}
