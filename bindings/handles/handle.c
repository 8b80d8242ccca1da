#include "bindings/handles/handle.h"

#include "bindings/handles/list.h"
#include "kernels/backend/stream.h"
#include "kernels/runtime/checks.h"
#include "kernels/support/integers.h"

static void adopt_part(lua_State *L, Handle *handle, int index) {
  const Handle *part = lua_touserdata(L, index);
  handle->node_count += part->node_count;
  if (part->length == UNBOUNDED) handle->max_length = min_of(handle->max_length, part->max_length);
  handle->readable &= part->readable;
  handle->writable &= part->writable;
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, ++handle->part_count);
}

Handle *handle_push(lua_State *L, IteratorKind kind, int64_t length, int first_part,
                    int part_count) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  first_part = lua_absindex(L, first_part);
  Handle *handle = lua_newuserdatauv(L, sizeof *handle, part_count + 1);
  *handle = (Handle){kind,
                     .node_count = 1,
                     .readable = true,
                     .writable = true,
                     .length = length,
                     .max_length = UNBOUNDED};
  luaL_setmetatable(L, kind == ITERATOR_BUFFER ? BUFFER_NAME : ITERATOR_NAME);
  for (int i = 0; i < part_count; i++) adopt_part(L, handle, first_part + i);
  if (handle->node_count > HANDLE_MAX_NODES)
    raise_error(L, "an iterator can be made of at most %d others; collect() a part of it first",
                HANDLE_MAX_NODES);
  return handle;
}

void handle_set_function(lua_State *L, int index) {
  const Handle *handle = lua_touserdata(L, -1);
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, handle->part_count + 1);
}

void handle_complement(lua_State *L, int index) {
  ((Handle *)lua_touserdata(L, -1))->complement = lua_touserdata(L, index);
  handle_set_function(L, index);
}

Handle *handle_test(lua_State *L, int index) {
  Handle *handle = luaL_testudata(L, index, BUFFER_NAME);
  return handle ? handle : luaL_testudata(L, index, ITERATOR_NAME);
}

/* A chain of views can be long, so it is only walked when a link of one has been freed. */
bool handle_is_freed(lua_State *L, Handle *handle) {
  if (handle->kind != ITERATOR_BUFFER) return false;
  uint64_t frees = instance_of(L)->frees;
  if (handle->freed || handle->owner->freed) return true;
  for (const Handle *view = handle; view && view->live_at != frees; view = view->base)
    if (view->freed) return true;
  handle->live_at = frees;
  return false;
}

void handle_check_live(lua_State *L, Handle *handle) {
  if (handle_is_freed(L, handle)) raise_error(L, "the buffer has been freed");
}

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

/* Work that only uploads a list for an iterator has computed nothing. The timer learns that from
 * its first run, and must still see in the others that a long upload waits. */
static void upload_input(lua_State *L, int index) {
  const Engine *engine = instance_engine(L);
  Device *device = engine->device;
  uint64_t queued = device->activity.queued, waits = device->activity.waits;
  list_upload(L, index, NULL, MEMORY_DEVICE)->writable = false;
  lua_replace(L, index);
  if (!engine->traffic.counting) return;
  device->activity.queued = queued;
  device->activity.waits = waits;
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

static void fetch_length(lua_State *L, Handle *handle) {
  Engine *engine = instance_engine(L);
  int64_t count = 0;
  raise_on_error(L, engine_read_counter(engine, handle->counter, &count));
  engine_return_counter(engine, handle->counter);
  handle->counter = NULL;
  Iterator limit = {.length = handle->length};
  handle->length = min_of(count, limit.length);
  instance_raise_fault(L);
  if (handle->may_overrun) raise_on_error(L, check_room(&limit, count));
}

int64_t handle_length(lua_State *L, Handle *handle) {
  if (handle->length_is_lost) raise_error(L, "the result has been collected, and its length too");
  if (handle->counter) fetch_length(L, handle);
  if (handle->complement) {
    int64_t taken = handle_length(L, handle->complement);
    handle->length -= taken;
    handle->complement = NULL;
  }
  return handle->length;
}

int64_t handle_bounded_length(lua_State *L, Handle *handle, const char *what) {
  if (handle_length(L, handle) == UNBOUNDED)
    raise_error(L, "%s is unbounded, and a length is needed here; use :take(n)", what);
  return handle->length;
}

int64_t handle_max_length(lua_State *L, Handle *handle) {
  return handle_length(L, handle) == UNBOUNDED ? handle->max_length : handle->length;
}

void handle_check_max_length(lua_State *L, const Handle *handle, int64_t first, int64_t count) {
  if (count > handle->max_length - first)
    raise_error(L, "from position %I on, this unbounded input would be read beyond 2^63",
                (lua_Integer)handle->max_length);
}

void handle_release(lua_State *L, Handle *handle) {
  Instance *instance = instance_of(L);
  if (instance->engine.device && handle->owned_bytes)
    (handle->lent_to_side_stream ? streams_release : device_release)(
        instance->engine.device, handle->memory, handle->allocation);
  instance->used -= handle->owned_bytes;
  handle->owned_bytes = 0;
  handle->freed = true;
  if (handle->give_back) handle->give_back(L, handle);
}

/* Another finalizer may still reach the handle, and must not take its limit for its length. */
void handle_finalize(lua_State *L, Handle *handle) {
  Engine *engine = &instance_of(L)->engine;
  handle_release(L, handle);
  if (!handle->counter) return;
  if (engine->device) engine_return_counter(engine, handle->counter);
  handle->counter = NULL;
  handle->length_is_lost = true;
}
