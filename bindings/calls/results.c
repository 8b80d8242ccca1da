#include "bindings/calls/results.h"

#include "bindings/handles/buffer.h"
#include "bindings/handles/item.h"
#include "bindings/handles/iterators.h"

static void push_item(lua_State *L, int index) {
  Buffer *buffer = lua_touserdata(L, index);
  const char *item = buffer_download(L, buffer, 0, 1);
  buffer_release(L, buffer);
  item_push(L, buffer->handle.type, item);
  lua_remove(L, -2);
}

static void push_position(lua_State *L, int index, int64_t length) {
  push_item(L, index);
  if (lua_tointeger(L, -1) < length) return;
  lua_pop(L, 1);
  lua_pushnil(L);
}

static void push_mismatch(lua_State *L, int count_at) {
  int64_t position = pending_count_value(L, lua_touserdata(L, count_at));
  lua_pushboolean(L, position < 0);
  if (position >= 0) lua_pushinteger(L, position);
}

/* Pushes a result whose length depends on a pending count. A new buffer that only this result
 * refers to takes that length itself. Any other output is wrapped in a slice, or in a backward
 * iterator for RESULT_REST. */
static void push_counted(lua_State *L, const Job *job, Result result, const OperandPlace *places) {
  OperandPlace out = places[result.output];
  PendingCount *count = lua_touserdata(L, places[result.count].index);
  count->limit = job_max_written(job, result.output);
  count->may_overrun = job->target == TARGET_CUB && !job->check_bounds;
  if (result.kind == RESULT_REST)
    iterator_push_strided(L, out.index, job->length - 1, -1, job->length)->was_output = true;
  else if (out.is_new && job->algorithm->operands[result.output].length == LENGTH_COUNTED)
    lua_pushvalue(L, out.index);
  else
    iterator_push_slice(L, out.index, 0, count->limit);
  handle_set_count(L, places[result.count].index, result.kind == RESULT_REST);
}

static void push_result(lua_State *L, const Job *job, Result result, const OperandPlace *places) {
  OperandPlace out = places[result.output];
  int64_t written = job_max_written(job, result.output);
  if (result.kind == RESULT_MISMATCH)
    push_mismatch(L, places[result.count].index);
  else if (result.kind == RESULT_COUNTED || result.kind == RESULT_REST)
    push_counted(L, job, result, places);
  else if (result.kind == RESULT_ITEM && out.is_new)
    push_item(L, out.index);
  else if (result.kind == RESULT_POSITION && out.is_new)
    push_position(L, out.index, job->length);
  else if (result.kind == RESULT_FRONT && job->operands[result.output].items->length != written)
    iterator_push_slice(L, out.index, 0, written);
  else
    lua_pushvalue(L, out.index);
}

void check_results(lua_State *L, const Job *job, const OperandPlace *places) {
  for (int i = 0; i < MAX_RESULTS; i++) {
    Result result = job->algorithm->results[i];
    if (result.kind != RESULT_COUNTED) continue;
    const Handle *out = lua_touserdata(L, places[result.output].index);
    if (out->node_count == HANDLE_MAX_NODES)
      iterator_push_slice(L, places[result.output].index, 0, 0);
  }
}

int push_results(lua_State *L, const Job *job, const OperandPlace *places) {
  const Result *results = job->algorithm->results;
  int top = lua_gettop(L);
  for (int i = 0; i < MAX_RESULTS && results[i].kind != RESULT_NONE; i++) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (places[results[i].output].index) push_result(L, job, results[i], places);
  }
  return lua_gettop(L) - top;
}
