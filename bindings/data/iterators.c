/* The Lua functions that make iterators over other iterators. */
#include "bindings/handles/iterators.h"
#include "bindings/core/api.h"
#include "bindings/handles/handle_arguments.h"
#include "bindings/translate/expression.h"
#include "kernels/support/integers.h"

static int push_checked_slice(lua_State *L, int64_t first, int64_t count) {
  int64_t length = handle_length(L, handle_check_any(L, 1, "the input"));
  if (first > length)
    raise_error(L, "position %I is out of range for %I items", (lua_Integer)first,
                (lua_Integer)length);
  if (count < 0) count = length == UNBOUNDED ? UNBOUNDED : length - first;
  if (length != UNBOUNDED && count > length - first)
    raise_error(L, "%I items from position %I on are out of range for %I items", (lua_Integer)count,
                (lua_Integer)first, (lua_Integer)length);
  iterator_push_slice(L, 1, first, count);
  return 1;
}

static int slice(lua_State *L) {
  expect_arguments(L, 3);
  int64_t first = check_count(L, 2, "the first position");
  return push_checked_slice(L, first, lua_isnil(L, 3) ? -1 : check_count(L, 3, "the count"));
}

static int take(lua_State *L) {
  expect_arguments(L, 2);
  return push_checked_slice(L, 0, check_count(L, 2, "the count"));
}

static int transform(lua_State *L) {
  expect_arguments(L, 3);
  int64_t length = handle_length(L, handle_check_input(L, 1, "the input"));
  check_function(L, 2, "the function");
  Handle *handle = handle_push(L, ITERATOR_TRANSFORM, length, 1, 1);
  if (!lua_isnil(L, 3)) handle->type = check_type(L, 3, "the type");
  handle->writable = false;
  handle_set_function(L, 2);
  return 1;
}

static int transform_output(lua_State *L) {
  expect_arguments(L, 2);
  int64_t length = handle_length(L, handle_check_output(L, 1, "out"));
  check_function(L, 2, "the function");
  handle_push(L, ITERATOR_TRANSFORM_OUTPUT, length, 1, 1)->readable = false;
  handle_set_function(L, 2);
  return 1;
}

static int reverse(lua_State *L) {
  expect_arguments(L, 1);
  int64_t length = handle_bounded_length(L, handle_check_any(L, 1, "the input"), "the input");
  iterator_push_strided(L, 1, length - 1, -1, length);
  return 1;
}

static int strided(lua_State *L) {
  expect_arguments(L, 2);
  int64_t length = handle_length(L, handle_check_any(L, 1, "the input"));
  int64_t step = check_whole(L, 2, "the step");
  if (step < 1) raise_expected(L, 2, "the step", "1 or more");
  iterator_push_strided(L, 1, 0, step, length == UNBOUNDED ? UNBOUNDED : divide_up(length, step));
  return 1;
}

/* A permutation is writable if its source is, since the indices are only read. */
static int permutation(lua_State *L) {
  expect_arguments(L, 2);
  Handle *source = handle_check_any(L, 1, "the input");
  int64_t extent = handle_max_length(L, source);
  Handle *indices = handle_check_input(L, 2, "the indices");
  Handle *handle = handle_push(L, ITERATOR_PERMUTATION, handle_length(L, indices), 1, 2);
  handle->max_length = indices->max_length;
  handle->words[0].integer = extent;
  handle->writable = source->writable;
  return 1;
}

static int zip(lua_State *L) {
  int count = lua_gettop(L);
  if (count == 0 || count > TYPE_MAX_FIELDS)
    raise_error(L, "takes 1 to %d inputs, got %d", TYPE_MAX_FIELDS, count);
  int64_t length = UNBOUNDED;
  for (int i = 1; i <= count; i++) {
    int64_t own = handle_length(L, handle_check_any(L, i, "each part"));
    if (own != UNBOUNDED && length != UNBOUNDED && own != length)
      raise_error(L, "the parts must be equally long, got %I items and then %I in part %d",
                  (lua_Integer)length, (lua_Integer)own, i);
    if (own != UNBOUNDED) length = own;
  }
  const Handle *handle = handle_push(L, ITERATOR_ZIP, length, 1, count);
  if (length != UNBOUNDED) handle_check_max_length(L, handle, 0, length);
  if (!handle->readable && !handle->writable)
    raise_error(L, "cannot join a read-only part with one that is for output only");
  return 1;
}

const luaL_Reg iterator_methods[] = {
    {"slice", slice},
    {"take", take},
    {"transform", transform},
    {"zip", zip},
    {"transform_output", transform_output},
    {"reverse", reverse},
    {"strided", strided},
    {"permutation", permutation},
    {NULL, NULL},
};
