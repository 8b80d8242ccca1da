/* What the verifier does to memory: the embedded Lua's module "memory".
 *
 * A span is four arguments: the buffer that owns the memory, the first address, the address beyond
 * the last, and the bytes of a lane. A function does nothing, and returns nothing, if the buffer is
 * nil or has been freed. */
#include "bindings/calls/call.h"
#include "bindings/core/api.h"
#include "bindings/core/closing.h"
#include "bindings/core/objects.h"
#include "bindings/handles/watch.h"
#include "kernels/timing/contents.h"

#include <stdlib.h>

static const char kernels_key = 0;

static int close_kernels(lua_State *L) {
  contents_close(lua_touserdata(L, 1));
  return 0;
}

/* The kernels are newer than the instance, so Lua finalizes them while the device is still open. */
static ContentKernels *kernels_of(lua_State *L) {
  Engine *engine = instance_engine(L);
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &kernels_key) == LUA_TNIL) {
    lua_pop(L, 1);
    ((ContentKernels *)push_owner(L, sizeof(ContentKernels), close_kernels))->engine = engine;
    closing_watch(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &kernels_key);
  }
  ContentKernels *kernels = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (!kernels->engine) raise_error(L, "the timer has been closed along with its Lua state");
  return kernels;
}

static int prepare(lua_State *L) {
  RETRY_AFTER_GC(L, contents_prepare(kernels_of(L)));
  return 0;
}

/* Reads the span, and returns whether it can be used. A wrapped buffer's address comes from the
 * user, so it may be no device memory at all. */
static bool to_span(lua_State *L, Span *span) {
  Device *device = instance_engine(L)->device;
  Buffer *owner = buffer_test(L, 1);
  if (!owner || handle_is_freed(L, &owner->handle)) return false;
  lua_Integer first = luaL_checkinteger(L, 2);
  *span = (Span){(Word){.integer = first}.pointer, luaL_checkinteger(L, 3) - first,
                 (int)luaL_checkinteger(L, 4)};
  return owner->allocation->address || !device->info.is_gpu ||
         device->backend->is_mapped(device, span->address, span->bytes);
}

/* summarize(span, blank?): queues a summary, and gives its position in the queue and whether the
 * queue is now full. */
static int summarize(lua_State *L) {
  ContentKernels *kernels = kernels_of(L);
  uint64_t blank = (uint64_t)lua_tointeger(L, 5);
  Span span;
  if (!to_span(L, &span)) return 0;
  luaL_argcheck(L, kernels->queued < MAX_QUEUED_SUMMARIES, 1, "too many summaries are queued");
  raise_on_error(L, contents_summarize(kernels, span, lua_isnoneornil(L, 5) ? NULL : &blank));
  lua_pushinteger(L, kernels->queued);
  lua_pushboolean(L, kernels->queued == MAX_QUEUED_SUMMARIES);
  return 2;
}

/* fetch(): waits, and gives the digest, blanks and blank of each queued summary, in one list. */
static int fetch(lua_State *L) {
  ContentKernels *kernels = kernels_of(L);
  Contents summaries[MAX_QUEUED_SUMMARIES];
  int count = kernels->queued;
  raise_on_error(L, contents_fetch(kernels, summaries));
  lua_createtable(L, 3 * count, 0);
  for (int i = 0; i < count; i++) {
    uint64_t fields[] = {summaries[i].digest, summaries[i].blanks, summaries[i].blank};
    for (int k = 0; k < 3; k++) {
      lua_pushinteger(L, (lua_Integer)fields[k]);
      lua_rawseti(L, -2, 3 * i + k + 1);
    }
  }
  return 1;
}

/* poison(span, blank, mark step) */
static int poison(lua_State *L) {
  ContentKernels *kernels = kernels_of(L);
  Span span;
  if (!to_span(L, &span)) return 0;
  raise_on_error(L, contents_poison(kernels, span, (uint64_t)luaL_checkinteger(L, 5),
                                    (int)luaL_checkinteger(L, 6)));
  return 0;
}

/* A copy of a span is not a buffer, so it is not part of gpu.memory().used. */
typedef struct Copy {
  void *on_device, *on_host;
} Copy;

static int close_copy(lua_State *L) {
  Copy *copy = lua_touserdata(L, 1);
  Device *device = instance_of(L)->engine.device;
  if (device) device_release(device, MEMORY_DEVICE, copy->on_device);
  free(copy->on_host);
  *copy = (Copy){0};
  return 0;
}

/* save(span, may be on the device): gives a copy, which is in the host's memory if the device has
 * no room. Gives nothing if the host has none either. */
static int save(lua_State *L) {
  Device *device = instance_engine(L)->device;
  bool may_be_on_device = lua_toboolean(L, 5) || !device->info.is_gpu;
  Copy *copy = push_owner(L, sizeof *copy, close_copy);
  Span span;
  if (!to_span(L, &span)) return 0;
  if (may_be_on_device)
    error_free(device_allocate(device, MEMORY_DEVICE, span.bytes, &copy->on_device));
  if (copy->on_device) {
    raise_on_error(L, device->backend->copy(device, copy->on_device, span.address, span.bytes));
    return 1;
  }
  copy->on_host = device->info.is_gpu ? malloc((size_t)span.bytes) : NULL;
  if (!copy->on_host) return 0;
  raise_on_error(L, device_download_unobserved(device, copy->on_host, span.address, span.bytes));
  return 1;
}

/* restore(span, source): the source is a copy, or a buffer of the span's size. */
static int restore(lua_State *L) {
  Device *device = instance_engine(L)->device;
  const Buffer *buffer = buffer_test(L, 5);
  const Copy *copy = lua_touserdata(L, 5);
  const void *from = buffer ? buffer_address(buffer, 0) : copy->on_device;
  Span span;
  if (!to_span(L, &span)) return 0;
  raise_on_error(L,
                 from ? device->backend->copy(device, span.address, from, span.bytes)
                      : device_upload_unobserved(device, span.address, copy->on_host, span.bytes));
  return 0;
}

/* watch(watcher): gives the previous watcher, and the serial number of the newest buffer. */
static int watch(lua_State *L) {
  lua_settop(L, 1);
  watch_exchange(L);
  lua_pushinteger(L, (lua_Integer)instance_of(L)->allocations);
  return 2;
}

/* report(x): tells the watcher of the memory that reading all of a bounded input would read. */
static int report(lua_State *L) {
  Call call;
  Footprint footprint;
  call_begin(&call, L, 0);
  const Iterator *in = call_input(&call, 1);
  footprint_begin(&footprint);
  footprint_read(&footprint, in, in->length);
  watch_footprint(L, &footprint);
  return 0;
}

int open_memory(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"prepare", prepare}, {"summarize", summarize}, {"fetch", fetch},
      {"poison", poison},   {"save", save},           {"restore", restore},
      {"watch", watch},     {"report", report},       {NULL, NULL}};
  push_module(L, functions, "checking");
  return 1;
}
