#include "bindings/handles/pending_count.h"

#include "kernels/runtime/checks.h"
#include "kernels/support/integers.h"

#define COUNT_NAME "gpush.count"

static void return_counter(lua_State *L, PendingCount *count) {
  Engine *engine = &instance_of(L)->engine;
  if (count->counter && engine->device) engine_return_counter(engine, count->counter);
  count->counter = NULL;
}

static int finalize(lua_State *L) {
  PendingCount *count = luaL_testudata(L, 1, COUNT_NAME);
  if (count) return_counter(L, count);
  return 0;
}

PendingCount *pending_count_push(lua_State *L) {
  PendingCount *count = lua_newuserdatauv(L, sizeof *count, 0);
  *count = (PendingCount){.on_host = INT64_MIN, .limit = UNBOUNDED};
  if (luaL_newmetatable(L, COUNT_NAME)) {
    lua_pushcfunction(L, finalize);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);
  RETRY_AFTER_GC(L, engine_take_counter(instance_engine(L), &count->counter));
  return count;
}

/* Another object's finalizer can still use a count that has been finalized, and so has no
 * counter. */
int64_t pending_count_value(lua_State *L, PendingCount *count) {
  if (count->is_known) return count->value;
  if (!count->counter) raise_error(L, "the result has been collected, and its length too");
  instance_check_computed(L);
  Device *device = instance_engine(L)->device;
  int64_t written = count->on_host;
  if (written == INT64_MIN)
    raise_on_error(L, device_download(device, &written, count->counter->address, sizeof written));
  return_counter(L, count);
  count->is_known = true;
  count->value = min_of(written, count->limit);
  instance_raise_fault(L);
  if (count->may_overrun) raise_on_error(L, check_capacity(count->limit, written));
  return count->value;
}
