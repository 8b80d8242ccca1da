/* The selecting algorithms, whose results keep their length on the device. */
#include "bindings/calls/closure.h"
#include "bindings/core/api.h"
#include "bindings/data/iterators.h"
#include "bindings/handles/buffer.h"
#include "kernels/algorithms/algorithms.h"
#include "kernels/support/integers.h"

#define SELECTING_OPTIONS "out", "inplace", CALL_OPTIONS

typedef struct Selection {
  Call call;
  Compaction compaction;
  int options;
  int result; /* Its index on the stack. */
} Selection;

static void begin_selection(Selection *selection, lua_State *L, int options) {
  selection->options = options;
  call_begin(&selection->call, L, options);
  selection->compaction.in = call_bounded_input(&selection->call, 1, "the input");
}

/* The index of the output that the caller has named, or 0. */
static int find_output(lua_State *L, int options) {
  int out = push_option(L, options, "out");
  if (!boolean_option(L, options, "inplace", false)) {
    if (out) handle_check_output(L, out, "out");
    return out;
  }
  if (out && !lua_rawequal(L, out, 1)) raise_error(L, "give inplace = true or out, not both");
  handle_check_output(L, 1, "an input that is compacted in place");
  return 1;
}

/* Pushes the result, which is the front of the output, or the output itself if that is new. */
static Compaction prepare_result_in(Selection *selection, int out_at) {
  Call *call = &selection->call;
  lua_State *L = call->L;
  const Iterator *in = selection->compaction.in;
  if (out_at) {
    int64_t room = handle_length(L, lua_touserdata(L, out_at));
    iterator_push_slice(L, out_at, 0, min_of(room, in->length));
  } else {
    buffer_push(L, in->type, in->length, MEMORY_DEVICE);
  }
  selection->result = lua_gettop(L);
  Handle *result = lua_touserdata(L, selection->result);
  selection->compaction.out = call_output(call, out_at ? out_at : selection->result, in->type);
  RUN_WITH_MEMORY(L, engine_take_counter(call->job.engine, &result->counter));
  result->may_overrun = call->job.use_cub && !call->job.check_bounds;
  selection->compaction.count = result->counter;
  return selection->compaction;
}

static Compaction prepare_result(Selection *selection) {
  return prepare_result_in(selection, find_output(selection->call.L, selection->options));
}

static int push_result(const Selection *selection) {
  lua_pushvalue(selection->call.L, selection->result);
  return 1;
}

static const Closure *bind_predicate(Selection *selection, int index) {
  check_function(selection->call.L, index, "the predicate");
  return closure_bind(&selection->call, index, (Signature){1, {selection->compaction.in->type}});
}

static int select_items(lua_State *L) {
  expect_options(L, 2, 2, (const char *[]){SELECTING_OPTIONS, NULL});
  Selection selection;
  begin_selection(&selection, L, 3);
  const Closure *keep = bind_predicate(&selection, 2);
  Compaction compaction = prepare_result(&selection);
  RUN_WITH_MEMORY(L, algorithm_select(call_job(&selection.call), compaction, keep));
  return push_result(&selection);
}

/* The flags at `index`, cut to the input's length if they have none. */
static const Iterator *bind_flags(Selection *selection, int index) {
  Call *call = &selection->call;
  const Handle *handle = lua_touserdata(call->L, index);
  const Iterator *flags = call_input(call, index);
  if (handle->length != UNBOUNDED) return flags;
  Iterator cut = *flags;
  cut.length = selection->compaction.in->length;
  handle_check_max_length(call->L, handle, 0, cut.length);
  return call_node(call, cut);
}

/* An unbounded input, such as gpu.counting(), takes its length from the flags. */
static int select_flagged(lua_State *L) {
  expect_options(L, 2, 2, (const char *[]){SELECTING_OPTIONS, NULL});
  int64_t flag_count = handle_length(L, handle_check_input(L, 2, "the flags"));
  if (handle_length(L, handle_check_input(L, 1, "the input")) == UNBOUNDED &&
      flag_count != UNBOUNDED) {
    iterator_push_slice(L, 1, 0, flag_count);
    lua_replace(L, 1);
  }
  Selection selection;
  begin_selection(&selection, L, 3);
  const Iterator *flags = bind_flags(&selection, 2);
  Compaction compaction = prepare_result(&selection);
  RUN_WITH_MEMORY(L, algorithm_select_flagged(call_job(&selection.call), compaction, flags));
  return push_result(&selection);
}

static int unique(lua_State *L) {
  expect_options(L, 1, 1, (const char *[]){"equal", SELECTING_OPTIONS, NULL});
  Selection selection;
  begin_selection(&selection, L, 2);
  Type item = selection.compaction.in->type;
  int equal_at = push_option(L, 2, "equal");
  if (equal_at) check_function(L, equal_at, "equal");
  const Closure *equal =
      equal_at ? closure_bind(&selection.call, equal_at, (Signature){2, {item, item}}) : NULL;
  Compaction compaction = prepare_result(&selection);
  RUN_WITH_MEMORY(L, algorithm_unique(call_job(&selection.call), compaction, equal));
  return push_result(&selection);
}

/* Both results are views of one output. The second reads it from the back, and is as long as the
 * first is not. */
static int partition(lua_State *L) {
  if (lua_istable(L, 3) && push_option(L, 3, "inplace"))
    raise_error(L, "there is no option 'inplace': a partition needs a second buffer");
  expect_options(L, 2, 2, (const char *[]){"out", CALL_OPTIONS, NULL});
  Selection selection;
  begin_selection(&selection, L, 3);
  const Closure *keep = bind_predicate(&selection, 2);
  const Iterator *in = selection.compaction.in;
  int out_at = call_push_output(&selection.call, 3, in->type, in->length);
  Compaction compaction = prepare_result_in(&selection, out_at);
  RUN_WITH_MEMORY(L, algorithm_partition(call_job(&selection.call), compaction, keep));
  push_result(&selection);
  iterator_push_strided(L, out_at, in->length - 1, -1, in->length);
  handle_complement(L, selection.result);
  return 2;
}

const luaL_Reg selecting_methods[] = {
    {"select", select_items},
    {"select_flagged", select_flagged},
    {"unique", unique},
    {"partition", partition},
    {NULL, NULL},
};
