#include "bindings/calls/closure.h"

#include "bindings/calls/mistakes.h"
#include "bindings/core/objects.h"
#include "bindings/translate/translator.h"

/* A function may capture an iterator that has a function, and so on. This limit stops an iterator
 * that reads itself. */
enum { MAX_FUNCTION_DEPTH = 12 };

/* A script can make any number of functions, so all translations are dropped once there are this
 * many. Far fewer are ever in use at once. */
enum { MAX_KEPT_TRANSLATIONS = 4096 };

static const char translations_key = 0;

/* The table of translations keeps their count at index 0. Dropping the table is safe, since a
 * running call has the translations that it uses on its stack. */
static void count_translation(lua_State *L) {
  push_private_table(L, &translations_key);
  lua_rawgeti(L, -1, 0);
  lua_Integer count = lua_tointeger(L, -1) + 1;
  lua_pushinteger(L, count);
  lua_rawseti(L, -3, 0);
  lua_pop(L, 2);
  if (count <= MAX_KEPT_TRANSLATIONS) return;
  lua_pushnil(L);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &translations_key);
}

/* Pushes the list of translations for this code and these parameters. */
static int push_candidates(Call *call, int index, Signature signature) {
  lua_State *L = call->L;
  ProbeResult root = probe_examine(L, index, NULL);
  Digest key = digest_extend(root.code, (int[]){root.kind, root.detail}, 2 * sizeof(int));
  key = digest_extend(key, &signature, sizeof signature);
  push_private_table(L, &translations_key);
  lua_pushlstring(L, (const char *)&key, sizeof key);
  lua_pushvalue(L, -1);
  if (lua_rawget(L, -3) == LUA_TNIL) {
    lua_newtable(L);
    lua_replace(L, -2);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
  }
  return lua_gettop(L);
}

static bool examine(Call *call, int index, const Probe *probe, Word *values,
                    const Iterator **inputs) {
  Word value = {0};
  const Iterator *input = NULL;
  luaL_checkstack(call->L, LUA_MINSTACK, NULL);
  ProbeResult result = probe_examine(call->L, index, &value);
  if (result.kind == KIND_INPUT) {
    input = call_input(call, index);
    result.item = input->type;
  }
  if (!probe_result_equal(&result, &probe->result)) return false;
  if (kind_is_scalar(result.kind)) values[probe->slot] = value;
  if (result.kind == KIND_INPUT) inputs[probe->slot] = input;
  return true;
}

/* Returns whether the translation still holds. Each probe's value goes in its own stack slot, which
 * keeps it alive for the call. Inputs are examined last: building one binds its functions, which
 * would be wasted if another probe differed. */
static bool follow_probes(Call *call, int index, Translation *translation, Word *values,
                          const Iterator **inputs) {
  lua_State *L = call->L;
  const Probe *probes = translation->probes;
  luaL_checkstack(L, translation->probe_count + LUA_MINSTACK, NULL);
  lua_getiuservalue(L, -1, 1);
  int keys = lua_gettop(L), probed_at = keys + 1;
  lua_settop(L, keys + translation->probe_count);
  lua_copy(L, index, probed_at);
  for (int i = 1; i < translation->probe_count; i++) {
    if (probes[i].access == ACCESS_FIELD) lua_rawgeti(L, keys, i);
    probe_follow(L, &probes[i], probed_at + probes[i].parent);
    lua_replace(L, probed_at + i);
    if (probes[i].result.kind != KIND_INPUT &&
        !examine(call, probed_at + i, &probes[i], values, inputs))
      return false;
  }
  for (int i = 1; i < translation->probe_count; i++)
    if (probes[i].result.kind == KIND_INPUT &&
        !examine(call, probed_at + i, &probes[i], values, inputs))
      return false;
  if (translation->nils.count > 0 && translation->warned_site != call_site(call)) {
    translation->warned_site = call_site(call);
    warn_of_compared_nils(L, translation, probed_at);
  }
  return true;
}

/* Tries the translation at the top of the stack, and pops it if it does not hold. */
static const Closure *try_translation(Call *call, int index) {
  int top = lua_gettop(call->L);
  Translation *translation = lua_touserdata(call->L, top);
  CallUsage before = call->used;
  Word *values = call_values(call, translation->function.value_count);
  const Iterator **inputs = call_links(call, translation->function.input_count);
  if (follow_probes(call, index, translation, values, inputs))
    return call_keep_closure(call, (Closure){&translation->function, values, inputs});
  call->used = before;
  lua_settop(call->L, top - 1);
  return NULL;
}

/* The input's tree is built only for its type, and is dropped again. */
static Type captured_item_type(void *context, int index) {
  Call *call = context;
  CallUsage before = call->used;
  Type type = call_input(call, index)->type;
  call->used = before;
  return type;
}

static const Closure *find_or_translate(Call *call, int index, Signature signature) {
  lua_State *L = call->L;
  int candidates = push_candidates(call, index, signature);
  for (int i = 1; lua_rawgeti(L, candidates, i) != LUA_TNIL; i++) {
    const Closure *closure = try_translation(call, index);
    if (closure) return closure;
  }
  count_translation(L);
  translator_run(L, index, signature, (InputTypes){captured_item_type, call});
  lua_pushvalue(L, -1);
  lua_rawseti(L, candidates, (lua_Integer)lua_rawlen(L, candidates) + 1);
  const Closure *closure = try_translation(call, index);
  if (!closure) raise_error(L, "what the function captures changes its type each time it is read");
  return closure;
}

const Closure *closure_bind(Call *call, int index, Signature signature) {
  luaL_checkstack(call->L, LUA_MINSTACK, NULL);
  if (++call->function_depth > MAX_FUNCTION_DEPTH)
    raise_error(call->L,
                "functions and the iterators that they read nest more than %d deep; does an "
                "iterator read itself?",
                MAX_FUNCTION_DEPTH);
  const Closure *closure = find_or_translate(call, lua_absindex(call->L, index), signature);
  call->function_depth--;
  return closure;
}
