#include "bindings/data/buffers.h"

#include "bindings/core/api.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/handles/list.h"

static void push_zeros(lua_State *L, Type type, int64_t length, MemoryKind memory) {
  const Buffer *zeros = buffer_push(L, type, length, memory);
  raise_on_error(L, device_set_bytes(instance_engine(L)->device, buffer_address(zeros, 0), 0,
                                     zeros->allocation->bytes));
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
    list_upload(L, 2, &type, memory, true);
  else if (handle_test(L, 2))
    transfer_collect(L, 2, &type, memory);
  else
    raise_expected(L, 2, "the second argument", "a length, a list, a buffer or an iterator");
  /* The host may look at pinned memory directly, so it must be ready on return. */
  if (memory == MEMORY_PINNED) instance_wait(L);
  return 1;
}

int buffer_wrap(lua_State *L) {
  expect_arguments(L, 3);
  Word address = {.pointer = lua_touserdata(L, 1)};
  if (!lua_islightuserdata(L, 1)) address.integer = check_count(L, 1, "the address");
  Type type = check_type(L, 2, "the type");
  int64_t length = check_count(L, 3, "the length");
  buffer_push_wrapped(L, address, type, length);
  return 1;
}

static int view(lua_State *L) {
  expect_arguments(L, 2);
  if (!buffer_test(L, 1)) raise_expected(L, 1, "the first argument", "a buffer");
  Handle *base = handle_check(L, 1, "the first argument");
  Type type = check_type(L, 2, "the type");
  int64_t bytes = handle_length(L, base) * type_size(base->type);
  if (bytes % type_size(type) != 0)
    raise_error(L, "a size of %I bytes is no whole number of %s items, which have %d each",
                (lua_Integer)bytes, type_name(type).text, type_size(type));
  buffer_check_aligned(L, base->words[0], type);
  buffer_push_view(L, 1, 0, type, bytes / type_size(type));
  return 1;
}

int buffer_free(lua_State *L) {
  Buffer *freed = buffer_test(L, 1);
  if (!freed) raise_expected(L, 1, "the first argument", "a buffer (iterators hold no memory)");
  buffer_release(L, freed);
  if (freed->has_views && freed->base) instance_of(L)->freed_views++;
  return 0;
}

const luaL_Reg buffer_functions[] = {{"buffer", buffer}, {"wrap", buffer_wrap}, {NULL, NULL}};
const luaL_Reg buffer_methods[] = {{"view", view}, {"free", buffer_free}, {NULL, NULL}};
