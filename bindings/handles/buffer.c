#include "bindings/handles/buffer.h"

#include "bindings/core/closing.h"
#include "bindings/core/extra_run.h"
#include "bindings/core/host_limits.h"
#include "kernels/backend/stream.h"
#include "kernels/support/integers.h"

typedef struct OwningBuffer {
  Buffer buffer;
  Allocation allocation;
} OwningBuffer;

Buffer *buffer_test(lua_State *L, int index) { return luaL_testudata(L, index, BUFFER_NAME); }

/* Pushes a buffer that owns an Allocation, which has no memory yet. */
static Buffer *push_owning_buffer(lua_State *L, Type type, int64_t length) {
  OwningBuffer *owner = handle_push_buffer(L, sizeof *owner, type, length);
  owner->buffer.allocation = &owner->allocation;
  owner->allocation.serial = ++instance_of(L)->allocations;
  return &owner->buffer;
}

static int64_t checked_size(lua_State *L, Type type, int64_t length) {
  if (length > INT64_MAX / type_size(type))
    raise_error(L, "%I items of %s are more than any memory holds", (lua_Integer)length,
                type_name(type).text);
  return length * type_size(type);
}

enum { MIN_SLACK = 64 << 20 };

/* Lua's collector sees a few bytes where a buffer holds gigabytes, so dropped buffers would pile
 * up. This collects them once the memory in use has grown enough. */
static bool collect_if_due(lua_State *L, int64_t bytes) {
  const Instance *instance = instance_of(L);
  bool is_due = bytes > max_of(instance->collect_at, MIN_SLACK) - instance->used;
  if (!is_due || lua_gc(L, LUA_GCISRUNNING) != 1) return false;
  lua_gc(L, LUA_GCCOLLECT);
  return true;
}

/* Sets how far the memory in use may grow before the next collection. That growth is proportional
 * to the live buffers and to Lua's own heap. That keeps the total cost of collecting linear. */
static void plan_next_collection(lua_State *L) {
  Instance *instance = instance_of(L);
  int64_t live = instance->used;
  instance->collect_at = live + live / 4 + MIN_SLACK + 8192LL * lua_gc(L, LUA_GCCOUNT);
}

/* A copy's speed varies by 5% with its buffers' offsets within 8 KiB, and the GPU's pool packs
 * allocations tightly. Large buffers are aligned, so that equal work on different buffers takes
 * equal time. */
static int64_t alignment_for(const Device *device, MemoryKind memory, int64_t bytes) {
  enum { LARGE = 1 << 20, LARGE_ALIGNMENT = 64 << 10 };
  bool is_large = bytes >= LARGE && bytes <= device->info.memory;
  return device->info.is_gpu && memory == MEMORY_DEVICE && is_large ? LARGE_ALIGNMENT : 1;
}

static Error *allocate_items(Device *device, Buffer *buffer, MemoryKind memory, int64_t bytes) {
  int64_t mask = alignment_for(device, memory, bytes) - 1;
  Allocation *allocation = buffer->allocation;
  TRY(device_allocate(device, memory, bytes + mask, &allocation->address));
  allocation->memory = memory;
  allocation->bytes = bytes;
  buffer->handle.words[0].bits =
      ((uintptr_t)allocation->address + (uint64_t)mask) & ~(uint64_t)mask;
  return NULL;
}

/* The userdata exists before the memory, so a Lua error at any point leaks nothing. */
Buffer *buffer_push(lua_State *L, Type type, int64_t length, MemoryKind memory) {
  Engine *engine = instance_engine(L);
  int64_t bytes = checked_size(L, type, length);
  Buffer *buffer = push_owning_buffer(L, type, length);
  closing_watch(L);
  bool collected = collect_if_due(L, bytes);
  RETRY_AFTER_GC(L, allocate_items(engine->device, buffer, memory, bytes));
  instance_of(L)->used += bytes;
  uint64_t address = buffer->handle.words[0].bits;
  traffic_note_fresh(&engine->traffic, (ByteRange){address, address + (uint64_t)bytes});
  if (collected) plan_next_collection(L);
  return buffer;
}

void buffer_check_aligned(lua_State *L, Word address, Type type) {
  if (address.bits % (uint64_t)type_alignment(type) != 0)
    raise_error(L, "%s needs an address that is aligned to %d bytes, got %p", type_name(type).text,
                type_alignment(type), address.pointer);
}

Buffer *buffer_push_wrapped(lua_State *L, Word address, Type type, int64_t length) {
  if (checked_size(L, type, length) > 0 && !address.pointer) raise_error(L, "the address is null");
  buffer_check_aligned(L, address, type);
  instance_engine(L);
  Buffer *buffer = push_owning_buffer(L, type, length);
  buffer->handle.words[0] = address;
  return buffer;
}

Buffer *buffer_push_view(lua_State *L, int index, int64_t offset, Type type, int64_t length) {
  index = lua_absindex(L, index);
  Buffer *base = lua_touserdata(L, index),
         *view = handle_push_buffer(L, sizeof *view, type, length);
  view->handle.words[0].bits = base->handle.words[0].bits + (uint64_t)offset;
  view->handle.writable = base->handle.writable;
  view->allocation = base->allocation;
  view->base = base;
  view->freed_views_seen = base->freed_views_seen;
  base->has_views = true;
  lua_pushvalue(L, index);
  lua_setiuservalue(L, -2, 1);
  return view;
}

static void release_allocation(lua_State *L, Allocation *allocation) {
  Instance *instance = instance_of(L);
  allocation->is_released = true;
  if (allocation->exports > 0) return;
  if (instance->engine.device && allocation->bytes)
    (allocation->is_used_by_side_stream ? streams_release : device_release)(
        instance->engine.device, allocation->memory, allocation->address);
  instance->used -= allocation->bytes;
  allocation->bytes = 0;
  if (allocation->return_loan) allocation->return_loan(L, allocation->loan);
}

void allocation_end_export(lua_State *L, Allocation *allocation) {
  allocation->exports--;
  if (allocation->is_released) release_allocation(L, allocation);
}

void buffer_release(lua_State *L, Buffer *buffer) {
  buffer->is_freed = true;
  if (!buffer->base) release_allocation(L, buffer->allocation);
}

/* A chain of views can be long, so it is walked only if some view has been freed since the last
 * walk. */
bool handle_is_freed(lua_State *L, Handle *handle) {
  if (handle->kind != ITERATOR_BUFFER) return false;
  Buffer *buffer = (Buffer *)handle;
  const Allocation *allocation = buffer->allocation;
  if (buffer->is_freed || allocation->is_released) return true;
  if (allocation->variable && allocation->cache_clears != instance_of(L)->engine.cache.clears)
    return true;
  if (!buffer->base) return false;
  uint64_t freed_views = instance_of(L)->freed_views;
  for (const Buffer *view = buffer; view && view->freed_views_seen != freed_views;
       view = view->base)
    if (view->is_freed) return true;
  buffer->freed_views_seen = freed_views;
  return false;
}

void handle_check_live(lua_State *L, Handle *handle) {
  if (handle_is_freed(L, handle)) raise_error(L, "the buffer has been freed");
}

static void copy_pinned(lua_State *L, void *to, const void *from, int64_t bytes) {
  instance_check_computed(L);
  raise_on_error(L, device_copy_pinned(instance_engine(L)->device, to, from, bytes));
  instance_raise_fault(L);
}

/* Allocating the host memory can run a finalizer that frees the buffer, so the check comes after
 * it. */
const char *buffer_download(lua_State *L, Buffer *buffer, int64_t first, int64_t count) {
  int64_t size = type_size(buffer->handle.type);
  char *items = push_host_memory(L, count, size);
  handle_check_live(L, &buffer->handle);
  (buffer->allocation->memory == MEMORY_PINNED ? copy_pinned : instance_download)(
      L, items, buffer_address(buffer, first), count * size);
  return items;
}

void buffer_store(lua_State *L, const Buffer *buffer, int64_t position, const void *item) {
  void *to = buffer_address(buffer, position);
  int size = type_size(buffer->handle.type);
  if (extra_run_skips_write(L, buffer_own_serial(buffer))) return;
  if (buffer->allocation->memory == MEMORY_PINNED)
    copy_pinned(L, to, item, size);
  else
    raise_on_error(L, device_upload(instance_engine(L)->device, to, item, size));
}
