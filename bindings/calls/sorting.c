/* sort. */
#include "bindings/calls/closure.h"
#include "bindings/core/api.h"
#include "bindings/data/iterators.h"
#include "bindings/handles/buffer.h"
#include "kernels/algorithms/sort/sort.h"

enum { INPUT = 1, LESS, OPTIONS };

static const Iterator *bind_values(Call *call) {
  int index = push_option(call->L, OPTIONS, "values");
  if (!index) return NULL;
  handle_check_output(call->L, index, "values");
  return call_bounded_input(call, index, "values");
}

/* The index of where the sorted keys go. A list has just been uploaded, so it is ours to sort. */
static int find_output(lua_State *L, bool is_list) {
  int out = push_option(L, OPTIONS, "out");
  Handle *input = lua_touserdata(L, INPUT);
  input->writable |= is_list;
  if (!out && !input->writable)
    raise_error(
        L, "the input is read-only, so it cannot be sorted in place; give out, or collect() it");
  handle_check_output(L, out ? out : INPUT, "out");
  return out ? out : INPUT;
}

/* A merge sort reads back what it has written, which only works if that is the key itself. */
static void sort_and_copy(Call *call, Sorting sorting, const Iterator *out) {
  lua_State *L = call->L;
  int64_t length = sorting.in->length;
  raise_on_error(L, sort_check_output(sorting, out));
  Handle *keys = buffer_push(L, sorting.in->type, length, MEMORY_DEVICE);
  sorting.keys = call_input(call, -1);
  RUN_WITH_MEMORY(L, algorithm_sort(call_job(call), sorting));
  Job copying = {.engine = call->job.engine, .check_bounds = true, .site = call->job.site};
  raise_on_error(L, algorithm_copy(&copying, COPY_ITEMS, sorting.keys, out, length));
  handle_release(L, keys);
}

static int sort(lua_State *L) {
  expect_options(L, 1, 2, (const char *[]){"values", "out", CALL_OPTIONS, NULL});
  bool is_list = lua_istable(L, INPUT);
  Call call;
  call_begin(&call, L, OPTIONS);
  Sorting sorting = {.in = call_bounded_input(&call, INPUT, "the input"),
                     .values = bind_values(&call)};
  Type key = sorting.in->type;
  if (!lua_isnil(L, LESS)) {
    check_function(L, LESS, "less");
    sorting.less = closure_bind(&call, LESS, (Signature){2, {key, key}});
  }
  int out = find_output(L, is_list);
  sorting.keys = call_output(&call, out, key);
  if (((const Handle *)lua_touserdata(L, out))->readable && type_equal(sorting.keys->type, key))
    RUN_WITH_MEMORY(L, algorithm_sort(call_job(&call), sorting));
  else
    sort_and_copy(&call, sorting, sorting.keys);
  if (sorting.keys->length == sorting.in->length)
    lua_pushvalue(L, out);
  else
    iterator_push_slice(L, out, 0, sorting.in->length);
  return 1;
}

const luaL_Reg sorting_methods[] = {{"sort", sort}, {NULL, NULL}};
