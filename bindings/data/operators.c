/* Lua's arithmetic and bitwise operators on buffers and iterators. This checks the operands, and
 * bindings/lua/data/operators.lua makes the transform. */
#include "bindings/data/operators.h"

#include "bindings/calls/call.h"
#include "bindings/core/embedded.h"
#include "bindings/handles/handle_arguments.h"

typedef struct LuaOperator {
  const char *event, *symbol;
  int operand_count;
} LuaOperator;

static const LuaOperator operators[] = {
    {"__add", "+", 2},   {"__sub", "-", 2},  {"__mul", "*", 2},  {"__div", "/", 2},
    {"__idiv", "//", 2}, {"__mod", "%", 2},  {"__pow", "^", 2},  {"__band", "&", 2},
    {"__bor", "|", 2},   {"__bxor", "~", 2}, {"__shl", "<<", 2}, {"__shr", ">>", 2},
    {"__unm", "-", 1},   {"__bnot", "~", 1},
};

/* Whether a device function gets an item of this type as one number. */
static bool is_one_number(Type type) {
  return !type.tuple && type.fields[0] != SCALAR_BOOL && !scalar_is_wide(type.fields[0]);
}

/* Returns the operand's length. A number suits any length, as an unbounded iterator does. */
static int64_t check_operand(lua_State *L, int index, const char *symbol) {
  if (lua_type(L, index) == LUA_TNUMBER) return UNBOUNDED;
  const char *what = lua_pushfstring(L, "an operand of %s", symbol);
  if (!lua_istable(L, index) && !handle_test(L, index))
    raise_expected(L, index, what, "a number, a buffer, an iterator or a list");
  Handle *handle = handle_check_input(L, index, what);
  Type type = call_item_type(L, index);
  if (!is_one_number(type))
    raise_error(L, "%s must have numbers of up to 64 bits, got items of %s; use :transform(f)",
                what, type_name(type).text);
  return handle_length(L, handle);
}

static int apply(lua_State *L) {
  const LuaOperator *chosen = lua_touserdata(L, lua_upvalueindex(2));
  int count = chosen->operand_count;
  lua_settop(L, count);
  if (!handle_test(L, count)) handle_check(L, 1, "one operand");
  int64_t left = check_operand(L, 1, chosen->symbol);
  int64_t right = count == 2 ? check_operand(L, 2, chosen->symbol) : UNBOUNDED;
  if (left != right && left != UNBOUNDED && right != UNBOUNDED)
    raise_error(L, "the operands of %s must be equally long, got %I items and %I", chosen->symbol,
                (lua_Integer)left, (lua_Integer)right);
  embedded_push(L, "data/operators", "apply");
  lua_pushstring(L, chosen->symbol);
  for (int i = 1; i <= count; i++) lua_pushvalue(L, i);
  lua_call(L, count + 1, 1);
  return 1;
}

static int refuse_comparison(lua_State *L) {
  raise_error(L, "in Lua it can give only true or false, not an iterator; compare the items in a "
                 "function, as in x:transform(\"x < 2\") or x:count(\"x < 2\")");
}

void add_operators(lua_State *L) {
  lua_pushliteral(L, "comparison");
  lua_pushcclosure(L, refuse_comparison, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__lt");
  lua_setfield(L, -2, "__le");
  for (int i = 0; i < COUNT_OF(operators); i++) {
    lua_pushliteral(L, "arithmetic");
    lua_pushlightuserdata(L, (void *)&operators[i]);
    lua_pushcclosure(L, apply, 2);
    lua_setfield(L, -2, operators[i].event);
  }
}
