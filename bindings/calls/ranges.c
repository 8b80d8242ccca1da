/* The binding of copy_batched and memcpy_batched, and the descriptions of ranges that they take. */
#include "bindings/calls/closure.h"
#include "bindings/core/api.h"
#include "bindings/core/extra_run.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/handles/watch.h"
#include "bindings/translate/expression.h"
#include "kernels/algorithms/batched/batched.h"
#include "kernels/runtime/runner.h"

#define RANGES_NAME "gpush.ranges"

/* The stack of a batched copy. A side is FROM or TO. GIVEN_TO keeps the caller's own list of
 * destinations, which is the result. */
enum { FROM = 1, TO, SIZES, OPTIONS, GIVEN_TO };

/* Pushes an argument of the call that made the description at `side`, and returns its index. */
static int push_argument(lua_State *L, int side, int argument) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_getiuservalue(L, side, argument);
  return lua_gettop(L);
}

static const char *push_argument_text(lua_State *L, int argument) {
  return luaL_tolstring(L, push_argument(L, 1, argument), NULL);
}

static int ranges_tostring(lua_State *L) {
  const IteratorKind *kind = luaL_testudata(L, 1, RANGES_NAME);
  if (!kind) raise_expected(L, 1, "the value", "a description of ranges");
  const char *first = *kind == ITERATOR_COMPUTED_RANGES ? "" : push_argument_text(L, 1);
  if (*kind == ITERATOR_RANGES)
    lua_pushfstring(L, "ranges of %s at %s", first, push_argument_text(L, 2));
  else if (*kind == ITERATOR_REPEATED_RANGES)
    lua_pushfstring(L, "repeats of %s", first);
  else
    lua_pushliteral(L, "ranges of a function");
  return 1;
}

static void push_metatable(lua_State *L) {
  if (!luaL_newmetatable(L, RANGES_NAME)) return;
  lua_pushliteral(L, "printing");
  lua_pushcclosure(L, ranges_tostring, 1);
  lua_setfield(L, -2, "__tostring");
}

/* A description is a userdata that holds its kind, with its one or two arguments as user values. */
static int push_ranges(lua_State *L, IteratorKind kind) {
  int count = lua_gettop(L);
  *(IteratorKind *)lua_newuserdatauv(L, sizeof kind, count) = kind;
  push_metatable(L);
  lua_setmetatable(L, -2);
  for (int i = 1; i <= count; i++) {
    lua_pushvalue(L, i);
    lua_setiuservalue(L, -2, i);
  }
  return 1;
}

static int ranges(lua_State *L) {
  if (lua_isfunction(L, 1) || lua_type(L, 1) == LUA_TSTRING) {
    expect_arguments(L, 1);
    check_function(L, 1, "the function");
    return push_ranges(L, ITERATOR_COMPUTED_RANGES);
  }
  expect_arguments(L, 2);
  handle_check_any(L, 1, "what the ranges lie in");
  handle_check_input(L, 2, "the offsets");
  return push_ranges(L, ITERATOR_RANGES);
}

static int repeats(lua_State *L) {
  expect_arguments(L, 1);
  handle_check_input(L, 1, "the values");
  return push_ranges(L, ITERATOR_REPEATED_RANGES);
}

/* `written` is NULL for a source. */
static const Iterator *bind_offset_ranges(Call *call, int side, const Type *written) {
  lua_State *L = call->L;
  int at = push_argument(L, side, 1);
  if (written)
    handle_check_output(L, at, "the destination");
  else
    handle_check_input(L, at, "the source");
  const Iterator *items = written ? call_output(call, at, *written) : call_input(call, at);
  const Iterator *parts[] = {items, call_input(call, push_argument(L, side, 2))};
  return call_node(
      call, (Iterator){
                ITERATOR_RANGES, items->type, parts[1]->length, {{items->length}}, 2, parts, NULL});
}

static const Iterator *bind_repeats(Call *call) {
  const Iterator *values = call_input(call, push_argument(call->L, FROM, 1));
  return call_node(call, (Iterator){ITERATOR_REPEATED_RANGES, values->type, values->length,
                                    .part_count = 1, .parts = &values});
}

static const Iterator *bind_computed(Call *call) {
  Type position = type_of(SCALAR_I64);
  const Closure *closure =
      closure_bind(call, push_argument(call->L, FROM, 1), (Signature){2, {position, position}, 0});
  return call_node(call, (Iterator){ITERATOR_COMPUTED_RANGES, closure->function->result, UNBOUNDED,
                                    .closure = closure});
}

/* The call uses a copy of the user's list. A metamethod or a finalizer could change the original,
 * and so let a buffer that is in use be collected. */
static void replace_by_copy(lua_State *L, int side) {
  if (!lua_istable(L, side)) return;
  lua_newtable(L);
  for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, side); i <= count; i++) {
    lua_rawgeti(L, side, i);
    if (!buffer_test(L, -1))
      raise_expected(L, lua_gettop(L), "each item of a list of ranges", "a buffer");
    lua_rawseti(L, -2, i);
  }
  lua_replace(L, side);
}

static Handle *listed_buffer(lua_State *L, int side, int64_t number) {
  lua_rawgeti(L, side, number);
  Handle *buffer = lua_touserdata(L, -1);
  lua_pop(L, 1);
  handle_check_live(L, buffer);
  if (side == TO && !buffer->writable)
    raise_error(L,
                "the destination must be writable, and its buffer [%I] is a Lua list's or a "
                "read-only tensor's",
                (lua_Integer)number);
  return buffer;
}

/* Fills `table` with the address and length of each buffer in a list, and returns the buffers'
 * type. If sizes count bytes, the buffers may have any types, and are listed as bytes. */
static Type fill_table(lua_State *L, int side, bool as_bytes, ListedBuffer *table, int64_t count) {
  Type type = type_of(SCALAR_U8);
  for (int64_t i = 0; i < count; i++) {
    Handle *buffer = listed_buffer(L, side, i + 1);
    if (i == 0 && !as_bytes) type = buffer->type;
    if (!as_bytes && !type_equal(type, buffer->type))
      raise_error(L, "the buffers of a list must have one type, got %s and %s",
                  type_name(type).text, type_name(buffer->type).text);
    table[i] = (ListedBuffer){buffer->words[0].pointer,
                              handle_length(L, buffer) * (as_bytes ? type_size(buffer->type) : 1)};
  }
  return type;
}

static const Iterator *bind_list(Call *call, int side) {
  lua_State *L = call->L;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int64_t count = (int64_t)lua_rawlen(L, side), bytes = count * (int64_t)sizeof(ListedBuffer);
  ListedBuffer *table = lua_newuserdatauv(L, (size_t)bytes, 0);
  Word uploaded = buffer_push(L, type_of(SCALAR_U8), bytes, MEMORY_DEVICE)->handle.words[0];
  Type type = fill_table(L, side, call->job.algorithm == &memcpy_batched_algorithm, table, count);
  raise_on_error(L, device_upload(call->job.engine->device, uploaded.pointer, table, bytes));
  if (side == TO) call->job.operands[BATCH_TO].word.pointer = table;
  return call_node(call, (Iterator){ITERATOR_LISTED_RANGES, type, count, .words = {uploaded}});
}

static const Iterator *bind_side(Call *call, int side) {
  lua_State *L = call->L;
  if (lua_istable(L, side)) return bind_list(call, side);
  const IteratorKind *kind = luaL_testudata(L, side, RANGES_NAME);
  if (!kind)
    raise_expected(L, side, side == FROM ? "the source" : "the destination",
                   "gpu.ranges(x, offsets), another description of ranges, or a list of buffers");
  if (*kind == ITERATOR_RANGES)
    return bind_offset_ranges(call, side,
                              side == TO ? &call->job.operands[BATCH_FROM].items->type : NULL);
  if (side == TO)
    raise_error(L, "the destination must be writable; repeats and functions are sources only");
  return *kind == ITERATOR_REPEATED_RANGES ? bind_repeats(call) : bind_computed(call);
}

/* Like call_job, but also checks that no buffer in a list has been freed. Those buffers are not
 * nodes of the Call. */
static Job *checked_job(Call *call) {
  Job *job = call_job(call);
  for (int side = FROM; side <= TO; side++)
    for (int64_t i = 1; lua_istable(call->L, side) && i <= (int64_t)lua_rawlen(call->L, side); i++)
      listed_buffer(call->L, side, i);
  return job;
}

static void watch_list(lua_State *L, int side, Use use) {
  if (!instance_of(L)->is_watched || !lua_istable(L, side)) return;
  for (lua_Integer i = 1; lua_rawgeti(L, side, i) != LUA_TNIL; i++, lua_pop(L, 1))
    watch_buffer(L, -1, use);
  lua_pop(L, 1);
}

static int copy_ranges(lua_State *L, const Algorithm *algorithm) {
  expect_options(L, 3, 3, (const char *[]){CALL_OPTIONS, NULL});
  lua_pushvalue(L, TO);
  replace_by_copy(L, FROM);
  replace_by_copy(L, TO);
  Call call;
  call_begin(&call, L, OPTIONS);
  call.job.algorithm = algorithm;
  call.job.operands[BATCH_FROM].items = bind_side(&call, FROM);
  call.job.operands[BATCH_TO].items = bind_side(&call, TO);
  call.job.operands[BATCH_SIZES].items = call_bounded_input(&call, SIZES, "the sizes");
  watch_list(L, FROM, USE_GATHERED);
  call_watch(&call);
  watch_list(L, TO, USE_WRITTEN);
  if (lua_istable(L, TO)) extra_run_skips_write(L, ANY_BUFFER);
  RETRY_AFTER_GC(L, runner_run(checked_job(&call)));
  if (lua_istable(L, TO))
    lua_pushvalue(L, GIVEN_TO);
  else
    push_argument(L, TO, 1);
  return 1;
}

static int copy_batched(lua_State *L) { return copy_ranges(L, &copy_batched_algorithm); }
static int memcpy_batched(lua_State *L) { return copy_ranges(L, &memcpy_batched_algorithm); }

const luaL_Reg batched_functions[] = {
    {"copy_batched", copy_batched}, {"memcpy_batched", memcpy_batched}, {NULL, NULL}};
const luaL_Reg ranges_methods[] = {{"ranges", ranges}, {"repeats", repeats}, {NULL, NULL}};
