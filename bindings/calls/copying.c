/* sequence, fill, copy and equal. */
#include "bindings/core/api.h"
#include "bindings/data/generators.h"
#include "bindings/handles/buffer.h"
#include "kernels/algorithms/algorithms.h"

static const char *const common_options[] = {CALL_OPTIONS, NULL};

/* Copies `length` items, or fills the output if that is UNBOUNDED. Returns the output. */
static int copy_into(Call *call, CopyKind kind, const Iterator *in, int64_t length, int out_at) {
  lua_State *L = call->L;
  if (length == UNBOUNDED) length = handle_bounded_length(L, lua_touserdata(L, out_at), "out");
  const Iterator *out = call_output(call, out_at, in->type);
  RUN_WITH_MEMORY(L, algorithm_copy(call_job(call), kind, in, out, length));
  lua_pushvalue(L, out_at);
  return 1;
}

static int sequence(lua_State *L) {
  expect_options(L, 1, 3, common_options);
  handle_check_output(L, 1, "out");
  Call call;
  call_begin(&call, L, 4);
  generator_push_counting(L, 2);
  return copy_into(&call, COPY_SEQUENCE, call_input(&call, -1), UNBOUNDED, 1);
}

static int fill(lua_State *L) {
  expect_options(L, 2, 2, common_options);
  handle_check_output(L, 1, "out");
  Call call;
  call_begin(&call, L, 3);
  return copy_into(&call, COPY_FILL, generator_constant_for(&call, 2, 1), UNBOUNDED, 1);
}

static int copy(lua_State *L) {
  expect_options(L, 1, 2, (const char *[]){"out", CALL_OPTIONS, NULL});
  int out_at = push_option(L, 3, "out");
  if (out_at && !lua_isnil(L, 2)) raise_error(L, "out is given twice");
  if (!lua_isnil(L, 2)) out_at = 2;
  Call call;
  call_begin(&call, L, 3);
  Handle *source = handle_check_input(L, 1, "the input");
  const Iterator *in = call_input(&call, 1);
  if (!out_at) {
    buffer_push(L, in->type, handle_bounded_length(L, source, "the input"), MEMORY_DEVICE);
    out_at = lua_gettop(L);
  }
  Handle *out = handle_check_output(L, out_at, "out");
  if (source->length == UNBOUNDED)
    handle_check_max_length(L, source, 0, handle_bounded_length(L, out, "out"));
  return copy_into(&call, COPY_ITEMS, in, source->length, out_at);
}

static int equal(lua_State *L) {
  expect_options(L, 2, 2, (const char *[]){"tolerance", CALL_OPTIONS, NULL});
  int tolerance_at = push_option(L, 3, "tolerance");
  double tolerance = tolerance_at ? check_number(L, tolerance_at, "tolerance") : 0;
  if (!(tolerance >= 0)) raise_expected(L, tolerance_at, "tolerance", "0 or more");
  Call call;
  call_begin(&call, L, 3);
  const Iterator *left = call_bounded_input(&call, 1, "the first input");
  const Iterator *right = call_bounded_input(&call, 2, "the second input");
  int64_t mismatch = -1;
  RUN_WITH_MEMORY(L, algorithm_equal(call_job(&call), left, right, tolerance, &mismatch));
  instance_raise_fault(L);
  lua_pushboolean(L, mismatch < 0);
  if (mismatch < 0) return 1;
  lua_pushinteger(L, mismatch);
  return 2;
}

const luaL_Reg copying_methods[] = {
    {"sequence", sequence}, {"fill", fill}, {"copy", copy}, {"equal", equal}, {NULL, NULL}};
