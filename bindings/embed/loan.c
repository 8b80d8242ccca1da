#include "bindings/embed/loan.h"

#include "bindings/core/closing.h"
#include "bindings/handles/buffer.h"
#include "kernels/backend/stream.h"

#define LOAN_NAME "gpush.loan"

/* A userdata. The loan and its buffer are each other's user values. */
typedef struct Loan {
  Buffer *buffer;
  gpush_Release release; /* NULL once the memory has been returned. */
  void *context;
} Loan;

/* A kernel on a side stream may run until it is told to stop, so it cannot be waited for. */
static bool is_held_by_side_stream(lua_State *L, const Buffer *buffer) {
  Device *device = instance_of(L)->engine.device;
  return buffer->allocation->is_used_by_side_stream && device && streams_are_busy(device);
}

/* If the wait fails, the device is dead and will not touch the memory either. That error, like a
 * fault of the work, is raised at the next wait. */
static void let_work_finish(lua_State *L) {
  Device *device = instance_of(L)->engine.device;
  if (device) error_free(device_wait(device));
}

/* Whether a finalizer is running while the timer's gate is closed. A wait now would count as the
 * timed work's own. Lua stops the collector during a finalizer, which is how this tells. */
static bool is_collected_behind_gate(lua_State *L) {
  const Device *device = instance_of(L)->engine.device;
  return device && device->gate && lua_gc(L, LUA_GCISRUNNING) != 1;
}

static void return_loan(lua_State *L, void *userdata) {
  Loan *loan = userdata;
  gpush_Release release = loan->release;
  if (!release || is_held_by_side_stream(L, loan->buffer) || is_collected_behind_gate(L)) return;
  loan->release = NULL;
  let_work_finish(L);
  release(loan->context);
}

/* If the memory cannot be returned yet, setting the metatable again makes Lua call this at the next
 * collection. */
static int finalize(lua_State *L) {
  Loan *loan = luaL_testudata(L, 1, LOAN_NAME);
  if (!loan || !loan->release) return 0;
  buffer_release(L, loan->buffer);
  lua_settop(L, 1);
  if (loan->release) luaL_setmetatable(L, LOAN_NAME);
  return 0;
}

void loan_begin(lua_State *L) {
  int buffer = lua_gettop(L);
  Loan *loan = lua_newuserdatauv(L, sizeof *loan, 1);
  *loan = (Loan){.buffer = lua_touserdata(L, buffer)};
  luaL_newmetatable(L, LOAN_NAME);
  lua_pushcfunction(L, finalize);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  closing_watch(L);
  lua_pushvalue(L, buffer);
  lua_setiuservalue(L, -2, 1);
  lua_setiuservalue(L, buffer, 1);
  loan->buffer->allocation->loan = loan;
  loan->buffer->allocation->return_loan = return_loan;
}

void loan_set_release(lua_State *L, gpush_Release release, void *context) {
  Buffer *buffer = lua_touserdata(L, -1);
  *(Loan *)buffer->allocation->loan = (Loan){buffer, release, context};
}

void loan_end(lua_State *L, int index) {
  Buffer *buffer = buffer_test(L, index);
  if (!buffer) raise_expected(L, index, "the value", "a buffer from gpush_push_buffer");
  if (buffer->base || !buffer->allocation->loan)
    raise_error(L, "the buffer is not one from gpush_push_buffer, or is only a view of one");
  if (is_held_by_side_stream(L, buffer))
    raise_error(L, "a kernel on a side stream may still be using the buffer; end that kernel, and "
                   "call stream:sync()");
  if (buffer->allocation->exports > 0)
    raise_error(L, "a tensor from gpush_get_dlpack is still using the buffer; call its deleter");
  let_work_finish(L);
  buffer_release(L, buffer);
}
