/* reduce, inclusive_scan and exclusive_scan. */
#include "bindings/calls/closure.h"
#include "bindings/core/api.h"
#include "bindings/data/generators.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/buffer.h"
#include "bindings/handles/item.h"
#include "kernels/algorithms/algorithms.h"

#include <string.h>

enum { INPUT = 1, OPERATOR, OPTIONS };

/* A lone name that is no parameter can only be meant as one of the built-in operators. */
static bool names_an_operator(lua_State *L) {
  if (lua_type(L, OPERATOR) != LUA_TSTRING) return false;
  const char *text = lua_tostring(L, OPERATOR);
  size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return letters > 1 && !text[letters];
}

static Operator check_operator(lua_State *L) {
  static const char *const names[] = {
      [OPERATOR_SUM] = "sum", [OPERATOR_MIN] = "min", [OPERATOR_MAX] = "max", NULL};
  if (lua_isnil(L, OPERATOR)) return OPERATOR_SUM;
  if (names_an_operator(L)) return check_choice(L, OPERATOR, "operator", names);
  check_function(L, OPERATOR, "the operator");
  return OPERATOR_FUNCTION;
}

/* A function accumulates in its result type, and is then given that type in turn. */
static void settle_total(Call *call, Fold *fold) {
  enum { MAX_ROUNDS = 5 };
  for (int round = 0; round < MAX_ROUNDS; round++) {
    CallUsage before = call->used;
    fold->function = closure_bind(call, OPERATOR, (Signature){2, {fold->total, fold->total}});
    Type result = fold->function->function->result;
    if (result.count != fold->total.count)
      raise_error(call->L, "the operator must return %d values, as items of %s have; got %d",
                  fold->total.count, type_name(fold->in->type).text, result.count);
    result.tuple = fold->total.tuple;
    if (type_equal(result, fold->total)) return;
    fold->total = result;
    call->used = before;
  }
  raise_error(call->L,
              "the operator's result changes its type each time; cast it, as with gpu.f64");
}

static Fold begin_fold(Call *call, lua_State *L) {
  expect_options(L, 1, 2, (const char *[]){"init", "out", CALL_OPTIONS, NULL});
  call_begin(call, L, OPTIONS);
  Fold fold = {.in = call_bounded_input(call, INPUT, "the input"),
               .operator_kind = check_operator(L)};
  fold.total = fold.operator_kind == OPERATOR_SUM ? type_of_sum(fold.in->type) : fold.in->type;
  if (fold.operator_kind == OPERATOR_FUNCTION) settle_total(call, &fold);
  int init = push_option(L, OPTIONS, "init");
  if (init) fold.init = generator_constant(call, init, "init", fold.total);
  return fold;
}

static int reduce(lua_State *L) {
  Call call;
  Fold fold = begin_fold(&call, L);
  bool is_stored = push_option(L, OPTIONS, "out");
  if (is_stored)
    handle_check_output(L, lua_gettop(L), "out");
  else
    buffer_push(L, fold.total, 1, MEMORY_DEVICE);
  int out = lua_gettop(L);
  fold.out = call_output(&call, out, fold.total);
  RUN_WITH_MEMORY(L, algorithm_reduce(call_job(&call), fold));
  lua_pushvalue(L, out);
  if (is_stored) return 1;
  Type type = {0};
  const char *item = reading_download(L, out, 0, 1, &type);
  handle_release(L, lua_touserdata(L, out));
  item_push(L, type, item);
  return 1;
}

static int scan(lua_State *L, bool exclusive) {
  Call call;
  Fold fold = begin_fold(&call, L);
  int out = call_push_output(&call, OPTIONS, fold.total, fold.in->length);
  fold.out = call_output(&call, out, fold.total);
  RUN_WITH_MEMORY(L, algorithm_scan(call_job(&call), fold, exclusive));
  lua_pushvalue(L, out);
  return 1;
}

static int inclusive_scan(lua_State *L) { return scan(L, false); }
static int exclusive_scan(lua_State *L) { return scan(L, true); }

const luaL_Reg folding_methods[] = {
    {"reduce", reduce},
    {"inclusive_scan", inclusive_scan},
    {"exclusive_scan", exclusive_scan},
    {NULL, NULL},
};
