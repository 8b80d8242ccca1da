#include "bindings/translate/probe.h"

#include "bindings/translate/bytecode.h"
#include "bindings/translate/library.h"

void probe_follow(lua_State *L, const Probe *probe, int parent) {
  if (probe->move == MOVE_UPVALUE && !lua_getupvalue(L, parent, probe->upvalue + 1)) lua_pushnil(L);
  if (probe->move == MOVE_FIELD) lua_gettable(L, parent);
  if (probe->move == MOVE_LENGTH) lua_len(L, parent);
}

static Finding examine_function(lua_State *L, int index) {
  if (lua_iscfunction(L, index)) {
    int builtin = library_identify(L, index);
    return builtin < 0 ? (Finding){.sort = SORT_OTHER, .detail = LUA_TFUNCTION}
                       : (Finding){.sort = SORT_BUILTIN, .detail = builtin};
  }
  lua_pushvalue(L, index);
  Finding finding = {.sort = SORT_FUNCTION, .code = bytecode_digest(L)};
  lua_pop(L, 1);
  return finding;
}

static Finding examine_userdata(Call *call, int index, const Iterator **input) {
  const Handle *handle = handle_test(call->L, index);
  if (!handle || !handle->readable) return (Finding){.sort = SORT_OTHER, .detail = LUA_TUSERDATA};
  *input = call_input(call, index);
  return (Finding){
      .sort = SORT_INPUT, .detail = handle->length != UNBOUNDED, .item = (*input)->type};
}

Finding probe_examine(Call *call, int index, Word *value, const Iterator **input) {
  lua_State *L = call->L;
  switch (lua_type(L, index)) {
  case LUA_TNIL: return (Finding){.sort = SORT_NIL};
  case LUA_TBOOLEAN:
    value->integer = lua_toboolean(L, index);
    return (Finding){.sort = SORT_BOOLEAN};
  case LUA_TNUMBER:
    *value = lua_isinteger(L, index) ? (Word){.integer = lua_tointeger(L, index)}
                                     : (Word){.number = lua_tonumber(L, index)};
    return (Finding){.sort = lua_isinteger(L, index) ? SORT_INTEGER : SORT_FLOAT};
  case LUA_TTABLE: return (Finding){.sort = SORT_TABLE};
  case LUA_TFUNCTION: return examine_function(L, index);
  case LUA_TUSERDATA: return examine_userdata(call, index, input);
  default: return (Finding){.sort = SORT_OTHER, .detail = lua_type(L, index)};
  }
}

bool finding_equal(const Finding *a, const Finding *b) {
  return a->sort == b->sort && a->detail == b->detail && digest_equal(a->code, b->code) &&
         type_equal(a->item, b->item);
}
