#include "bindings/translate/probe.h"

#include "bindings/handles/handle.h"
#include "bindings/translate/bytecode.h"
#include "bindings/translate/library.h"

void probe_follow(lua_State *L, const Probe *probe, int parent) {
  if (probe->access == ACCESS_UPVALUE && !lua_getupvalue(L, parent, probe->upvalue + 1))
    lua_pushnil(L);
  if (probe->access == ACCESS_FIELD) lua_gettable(L, parent);
  if (probe->access == ACCESS_LENGTH) lua_len(L, parent);
}

static ProbeResult examine_function(lua_State *L, int index) {
  if (lua_iscfunction(L, index)) {
    int builtin = library_identify(L, index);
    return builtin < 0 ? (ProbeResult){.kind = KIND_OTHER, .detail = LUA_TFUNCTION}
                       : (ProbeResult){.kind = KIND_BUILTIN, .detail = builtin};
  }
  lua_pushvalue(L, index);
  ProbeResult result = {.kind = KIND_FUNCTION, .code = bytecode_digest(L)};
  lua_pop(L, 1);
  return result;
}

static ProbeResult examine_userdata(lua_State *L, int index) {
  const Handle *handle = handle_test(L, index);
  if (!handle || !handle->readable)
    return (ProbeResult){.kind = KIND_OTHER, .detail = LUA_TUSERDATA};
  return (ProbeResult){.kind = KIND_INPUT, .detail = handle->length != UNBOUNDED};
}

ProbeResult probe_examine(lua_State *L, int index, Word *value) {
  switch (lua_type(L, index)) {
  case LUA_TNIL: return (ProbeResult){.kind = KIND_NIL};
  case LUA_TBOOLEAN:
    value->integer = lua_toboolean(L, index);
    return (ProbeResult){.kind = KIND_BOOLEAN};
  case LUA_TNUMBER:
    *value = lua_isinteger(L, index) ? (Word){.integer = lua_tointeger(L, index)}
                                     : (Word){.number = lua_tonumber(L, index)};
    return (ProbeResult){.kind = lua_isinteger(L, index) ? KIND_INTEGER : KIND_FLOAT};
  case LUA_TTABLE: return (ProbeResult){.kind = KIND_TABLE};
  case LUA_TFUNCTION: return examine_function(L, index);
  case LUA_TUSERDATA: return examine_userdata(L, index);
  default: return (ProbeResult){.kind = KIND_OTHER, .detail = lua_type(L, index)};
  }
}

bool probe_result_equal(const ProbeResult *a, const ProbeResult *b) {
  return a->kind == b->kind && a->detail == b->detail && digest_equal(a->code, b->code) &&
         type_equal(a->item, b->item);
}
