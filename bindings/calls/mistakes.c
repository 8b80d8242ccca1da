#include "bindings/calls/mistakes.h"

#include "bindings/core/instance.h"

#include <stdio.h>

#define NEVER_EQUAL ", so == with it is always false and ~= always true"

/* Whether the function at `index` was given as a string, which makes it a whole chunk. */
static bool is_expression(lua_State *L, int index) {
  lua_Debug function;
  lua_pushvalue(L, index);
  lua_getinfo(L, ">S", &function);
  return function.linedefined == 0;
}

/* Functions that differ only in their names share a translation, so the name is taken from the
 * function of this call. This may push a value. */
static const char *name_of_probe(lua_State *L, const Translation *translation, int number,
                                 int probed_at) {
  const Probe *probe = &translation->probes[number];
  if (probe->access == ACCESS_LENGTH) return "#";
  if (probe->access == ACCESS_UPVALUE) {
    const char *name = lua_getupvalue(L, probed_at + probe->parent, probe->upvalue + 1);
    return name ? name : "?";
  }
  if (lua_rawgeti(L, probed_at - 1, number) == LUA_TSTRING) return lua_tostring(L, -1);
  return lua_pushfstring(L, "[%I]", lua_tointeger(L, -1));
}

static void warn_of_capture(lua_State *L, const Translation *translation, int probe,
                            int probed_at) {
  const char *name = name_of_probe(L, translation, probe, probed_at);
  instance_warn(L, name, "'%s' is nil" NEVER_EQUAL "%s", name,
                is_expression(L, probed_at) ? "; a string sees globals, never locals" : "");
}

static void warn_of_argument(lua_State *L, const Signature *signature, int argument,
                             int probed_at) {
  int count = signature_argument_count(signature);
  char name[32];
  if (argument <= 3 && is_expression(L, probed_at))
    (void)snprintf(name, sizeof name, "'%c'", "xyz"[argument - 1]);
  else
    (void)snprintf(name, sizeof name, "argument %d", argument);
  instance_warn(L, name, "%s is nil" NEVER_EQUAL "; the function gets only %d argument%s", name,
                count, count == 1 ? "" : "s");
}

void warn_of_compared_nils(lua_State *L, const Translation *translation, int probed_at) {
  for (int i = 0; i < translation->nils.count; i++) {
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    Origin origin = translation->nils.list[i];
    if (origin.probe)
      warn_of_capture(L, translation, origin.probe, probed_at);
    else
      warn_of_argument(L, &translation->function.signature, origin.argument, probed_at);
    lua_settop(L, top);
  }
}

#define NO_RIGHT_FIELD                                                                             \
  "%s reads no field of the right item: %s, so the right %s starts at argument %d%s"

/* Some functions rightly ignore the right item: a constant, an operator that keeps the left item,
 * and a test of one flag that ends a run. The last may also be a mistake, so it gets a warning. */
void check_reads_both_items(lua_State *L, const Operand *operand, const Function *function) {
  Type item = function->signature.parameters[0];
  uint64_t read = function->arguments_read;
  int count = type_argument_count(item, item.count);
  if (count == 1 || read == 0 || read >> count) return;
  bool is_operator = operand->kind == OPERAND_OPERATOR;
  if (is_operator && !function->mixes_arguments) return;
  const char *how = count > item.count ? "a 128-bit integer arrives as two arguments"
                                       : "a tuple arrives as one argument for each field";
  const char *hint = count == 2 ? ", which a string calls z" : "";
  if (is_operator || operand->is_order || __builtin_popcountll(read) > 1)
    raise_error(L, NO_RIGHT_FIELD, operand->what, how, type_name(item).text, count + 1, hint);
  instance_warn(L, "", NO_RIGHT_FIELD, operand->what, how, type_name(item).text, count + 1, hint);
}
