#include "bindings/handles/list.h"

#include "bindings/core/host_limits.h"
#include "bindings/handles/item.h"

static Type natural_list_type(lua_State *L, int index, int64_t length) {
  Type type = type_of(SCALAR_I64);
  for (int64_t i = 1; i <= length; i++) {
    lua_geti(L, index, i);
    Type item = item_natural_type(L, -1, "each item of the list");
    lua_pop(L, 1);
    if (i == 1) type = item;
    for (int field = 0; field < type.count; field++)
      if (type.fields[field] == SCALAR_I64 && item.fields[field] == SCALAR_F64)
        type.fields[field] = SCALAR_F64;
  }
  return type;
}

/* Refuses a table with keys other than a list's. Otherwise options in the wrong place, or a list
 * that starts at 0, would lose items silently. */
static void check_is_list(lua_State *L, int index, int64_t length) {
  int64_t key = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (to_whole(L, -2, &key) ? key >= 1 && key <= length : length > 0) continue;
    raise_error(L, "a list has items at 1, 2, 3 and so on, and one of this table's keys is %s",
                push_description(L, -2));
  }
}

/* Raises the error for the value at the top of the stack, which does not fit the type. */
static _Noreturn void raise_misfit(lua_State *L, lua_Integer key, Type type) {
  int value = lua_gettop(L);
  item_raise_misfit(L, value, lua_pushfstring(L, "the list's item [%I]", key), type);
}

static int64_t list_length(lua_State *L, int index) {
  int64_t length = 0;
  lua_len(L, index);
  if (!to_whole(L, -1, &length) || length < 0)
    raise_expected(L, lua_gettop(L), "the length of a list", "a whole number of 0 or more");
  lua_pop(L, 1);
  return length;
}

Buffer *list_upload(lua_State *L, int index, const Type *type, MemoryKind memory,
                    bool is_observed) {
  int64_t length = list_length(L, index);
  check_host_memory(L, length, 1);
  check_is_list(L, index, length);
  Type item = type ? *type : natural_list_type(L, index, length);
  int64_t size = type_size(item);
  char *items = push_host_memory(L, length, size);
  for (int64_t i = 0; i < length; i++) {
    lua_geti(L, index, i + 1);
    if (!item_fits(L, -1, item, items + i * size)) raise_misfit(L, i + 1, item);
    lua_pop(L, 1);
  }
  Buffer *buffer = buffer_push(L, item, length, memory);
  raise_on_error(L,
                 (is_observed ? device_upload : device_upload_unobserved)(
                     instance_engine(L)->device, buffer_address(buffer, 0), items, length * size));
  lua_remove(L, -2);
  return buffer;
}
