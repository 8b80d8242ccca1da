#include "bindings/handles/buffer.h"

#include "bindings/core/api.h"
#include "bindings/core/closing.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/list.h"
#include "kernels/support/integers.h"

static Handle *push_empty_buffer(lua_State *L, Type type, int64_t length) {
  Handle *buffer = handle_push(L, ITERATOR_BUFFER, length, 1, 0);
  buffer->type = type;
  buffer->owner = buffer;
  buffer->live_at = instance_of(L)->frees;
  return buffer;
}

static int64_t checked_size(lua_State *L, Type type, int64_t length) {
  if (length > INT64_MAX / type_size(type))
    raise_error(L, "%I items of %s are more than any memory holds", (lua_Integer)length,
                type_name(type).text);
  return length * type_size(type);
}

enum { MIN_SLACK = 64 << 20 };

/* Lua sees a few bytes where a buffer holds gigabytes, so dropped buffers would pile up. */
static bool collect_if_pool_must_grow(lua_State *L, int64_t bytes) {
  const Instance *instance = instance_of(L);
  bool is_due = bytes > max_of(instance->collect_at, MIN_SLACK) - instance->used;
  if (!is_due || lua_gc(L, LUA_GCISRUNNING) != 1) return false;
  lua_gc(L, LUA_GCCOLLECT);
  return true;
}

/* The slack grows with what is live and with Lua's own heap, which keeps the cost of collecting
 * linear. */
static void plan_next_collection(lua_State *L) {
  Instance *instance = instance_of(L);
  int64_t live = instance->used;
  instance->collect_at = live + live / 4 + MIN_SLACK + 8192LL * lua_gc(L, LUA_GCCOUNT);
}

/* The GPU's pool packs allocations, and a copy's speed varies by 5% with where in 8 KiB its buffers
 * start. Equal work would then seem to differ from one pair of buffers to the next. */
static int64_t alignment_for(const Device *device, MemoryKind memory, int64_t bytes) {
  enum { LARGE = 1 << 20, LARGE_ALIGNMENT = 64 << 10 };
  bool is_large = bytes >= LARGE && bytes <= device->info.memory;
  return device->info.is_gpu && memory == MEMORY_DEVICE && is_large ? LARGE_ALIGNMENT : 1;
}

static Error *allocate_items(Device *device, Handle *buffer, MemoryKind memory, int64_t bytes) {
  int64_t mask = alignment_for(device, memory, bytes) - 1;
  TRY(device_allocate(device, memory, bytes + mask, &buffer->allocation));
  buffer->words[0].bits = ((uintptr_t)buffer->allocation + (uint64_t)mask) & ~(uint64_t)mask;
  return NULL;
}

/* Pushes an empty buffer first: if the allocation raises, the collector has nothing to leak. */
Handle *buffer_push(lua_State *L, Type type, int64_t length, MemoryKind memory) {
  Device *device = instance_engine(L)->device;
  int64_t bytes = checked_size(L, type, length);
  Handle *buffer = push_empty_buffer(L, type, length);
  closing_watch(L);
  bool collected = collect_if_pool_must_grow(L, bytes);
  RUN_WITH_MEMORY(L, allocate_items(device, buffer, memory, bytes));
  buffer->memory = memory;
  buffer->owned_bytes = bytes;
  instance_of(L)->used += bytes;
  uint64_t address = buffer->words[0].bits;
  traffic_note_fresh(&instance_engine(L)->traffic, (ByteRange){address, address + (uint64_t)bytes});
  if (collected) plan_next_collection(L);
  return buffer;
}

Handle *buffer_push_view(lua_State *L, int index, int64_t offset, Type type, int64_t length) {
  index = lua_absindex(L, index);
  Handle *base = lua_touserdata(L, index), *view = push_empty_buffer(L, type, length);
  view->words[0].bits = base->words[0].bits + (uint64_t)offset;
  view->base = base;
  base->has_views = true;
  view->owner = base->owner;
  view->memory = base->memory;
  view->writable = base->writable;
  view->live_at = base->live_at;
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, 1);
  return view;
}

static void push_zeros(lua_State *L, Type type, int64_t length, MemoryKind memory) {
  const Handle *zeros = buffer_push(L, type, length, memory);
  raise_on_error(L, device_set_bytes(instance_engine(L)->device, zeros->words[0].pointer, 0,
                                     zeros->owned_bytes));
}

static int buffer(lua_State *L) {
  static const char *const memories[] = {
      [MEMORY_DEVICE] = "device", [MEMORY_PINNED] = "pinned", NULL};
  expect_options(L, 2, 2, (const char *[]){"memory", NULL});
  Type type = check_type(L, 1, "the type");
  int memory_at = push_option(L, 3, "memory");
  MemoryKind memory = memory_at ? check_choice(L, memory_at, "memory", memories) : MEMORY_DEVICE;
  if (lua_type(L, 2) == LUA_TNUMBER)
    push_zeros(L, type, check_count(L, 2, "the length"), memory);
  else if (lua_istable(L, 2))
    list_upload(L, 2, &type, memory);
  else if (handle_test(L, 2))
    reading_collect(L, 2, &type, memory);
  else
    raise_expected(L, 2, "the second argument", "a length, a list, a buffer or an iterator");
  /* The host may look at pinned memory directly, so it must be ready on return. */
  if (memory == MEMORY_PINNED) instance_wait(L);
  return 1;
}

static void check_aligned(lua_State *L, Word address, Type type) {
  if (address.bits % (uint64_t)type_alignment(type) != 0)
    raise_error(L, "%s needs an address that is aligned to %d bytes, got %p", type_name(type).text,
                type_alignment(type), address.pointer);
}

int buffer_wrap(lua_State *L) {
  expect_arguments(L, 3);
  Word address = {.pointer = lua_touserdata(L, 1)};
  if (!lua_islightuserdata(L, 1)) address.integer = check_count(L, 1, "the address");
  Type type = check_type(L, 2, "the type");
  int64_t length = check_count(L, 3, "the length");
  if (checked_size(L, type, length) > 0 && !address.pointer) raise_error(L, "the address is null");
  check_aligned(L, address, type);
  instance_engine(L);
  push_empty_buffer(L, type, length)->words[0] = address;
  return 1;
}

static int view(lua_State *L) {
  expect_arguments(L, 2);
  if (!luaL_testudata(L, 1, BUFFER_NAME)) raise_expected(L, 1, "the first argument", "a buffer");
  Handle *base = handle_check(L, 1, "the first argument");
  Type type = check_type(L, 2, "the type");
  int64_t bytes = handle_length(L, base) * type_size(base->type);
  if (bytes % type_size(type) != 0)
    raise_error(L, "a size of %I bytes is no whole number of %s items, which have %d each",
                (lua_Integer)bytes, type_name(type).text, type_size(type));
  check_aligned(L, base->words[0], type);
  buffer_push_view(L, 1, 0, type, bytes / type_size(type));
  return 1;
}

int buffer_free(lua_State *L) {
  Handle *handle = luaL_testudata(L, 1, BUFFER_NAME);
  if (!handle) raise_expected(L, 1, "the first argument", "a buffer (iterators hold no memory)");
  handle_release(L, handle);
  if (handle->has_views && handle->base) instance_of(L)->frees++;
  return 0;
}

const luaL_Reg buffer_functions[] = {{"buffer", buffer}, {"wrap", buffer_wrap}, {NULL, NULL}};
const luaL_Reg buffer_methods[] = {{"view", view}, {"free", buffer_free}, {NULL, NULL}};
