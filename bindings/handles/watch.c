#include "bindings/handles/watch.h"

static const char watcher_key = 0;

void watch_exchange(lua_State *L) {
  instance_of(L)->is_watched = !lua_isnil(L, -1);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &watcher_key);
  lua_insert(L, -2);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &watcher_key);
}

/* A pending length is only an upper bound here, since asking for it would wait. */
static ByteRange bytes_of(const Buffer *buffer) {
  return (ByteRange){(uintptr_t)buffer_address(buffer, 0),
                     (uintptr_t)buffer_address(buffer, buffer->handle.length)};
}

static void report(lua_State *L, int index, ByteRange bytes, int item_size, Use use) {
  static const char *const uses[] = {[USE_READ] = "read",
                                     [USE_GATHERED] = "gathered",
                                     [USE_WRITTEN] = "written",
                                     [USE_UPDATED] = "updated",
                                     [USE_PASSED] = "passed"};
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &watcher_key);
  const Buffer *buffer = lua_touserdata(L, index);
  for (lua_pushvalue(L, index); buffer->base; buffer = buffer->base) {
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
  }
  lua_pushinteger(L, (lua_Integer)buffer->allocation->serial);
  lua_pushinteger(L, (lua_Integer)bytes.low);
  lua_pushinteger(L, (lua_Integer)bytes.high);
  lua_pushinteger(L, item_size);
  lua_pushstring(L, uses[use]);
  lua_call(L, 6, 0);
}

void watch_buffer(lua_State *L, int index, Use use) {
  Buffer *buffer = instance_of(L)->is_watched ? buffer_test(L, index) : NULL;
  if (!buffer || buffer->handle.length == 0 || handle_is_freed(L, &buffer->handle)) return;
  report(L, lua_absindex(L, index), bytes_of(buffer), type_size(buffer->handle.type), use);
}

void watch_item(lua_State *L, int index, int64_t position) {
  if (!instance_of(L)->is_watched) return;
  const Buffer *buffer = lua_touserdata(L, index);
  uint64_t low = (uintptr_t)buffer_address(buffer, position);
  int size = type_size(buffer->handle.type);
  report(L, lua_absindex(L, index), (ByteRange){low, low + (uint64_t)size}, size, USE_WRITTEN);
}

static void watch_access(lua_State *L, const Access *access, Use use) {
  for (int index = lua_gettop(L); index > 0; index--) {
    const Buffer *buffer = buffer_test(L, index);
    if (!buffer || access->low < bytes_of(buffer).low || access->high > bytes_of(buffer).high)
      continue;
    report(L, index, (ByteRange){access->low, access->high}, access->size, use);
    return;
  }
}

void watch_footprint(lua_State *L, const Footprint *footprint) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  for (int i = 0; i < footprint->reads.count; i++) {
    const Access *read = &footprint->reads.list[i];
    bool is_partial = read->scattered || read->captured || footprint->may_skip_reads;
    watch_access(L, read, is_partial ? USE_GATHERED : USE_READ);
  }
  for (int i = 0; i < footprint->writes.count; i++) {
    const Access *write = &footprint->writes.list[i];
    watch_access(L, write, footprint_also_reads(footprint, write) ? USE_UPDATED : USE_WRITTEN);
  }
}
