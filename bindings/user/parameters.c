#include "bindings/user/parameters.h"

#include "bindings/handles/watch.h"
#include "bindings/user/symbols.h"
#include "bindings/user/values.h"

const char *parameters_push_declaration(lua_State *L, const Routine *routine) {
  const UserSignature *signature = &routine->signature;
  lua_pushfstring(L, "%s(", routine_name(routine));
  for (int i = 0; i < signature->count; i++) {
    lua_pushstring(L, i > 0 ? ", " : "");
    value_push_type(L, signature, &signature->parameters[i]);
    lua_concat(L, 3);
  }
  lua_pushliteral(L, ")");
  lua_concat(L, 2);
  return lua_tostring(L, -1);
}

static void visit_buffers(lua_State *L, int first, const Routine *routine, BufferVisitor *visit) {
  for (int i = 0; i < routine->signature.count; i++)
    value_visit_buffers(L, first + i, &routine->signature.parameters[i],
                        &(Place){routine, NULL, i + 1}, visit);
}

static bool has_wider_float(Type type) {
  for (int i = 0; i < type.count; i++)
    if (scalar_is_float(type.fields[i]) && scalar_size(type.fields[i]) > 2) return true;
  return false;
}

static void warn_of_wrong_floats(lua_State *L, const Parameter *type, const Place *place) {
  Type items = buffer_test(L, -1)->handle.type;
  if (!type->is_half || !has_wider_float(items)) return;
  PlaceName what = place_name(place);
  instance_warn(L, what.text,
                "%s points to 16-bit floats, and got a buffer of %s, whose items are not "
                "converted; if its bytes are meant, pass x:view(\"u16\")",
                what.text, type_name(items).text);
}

static void watch_if_const(lua_State *L, const Parameter *type, const Place *place) {
  (void)place;
  if (type->is_const) watch_buffer(L, -1, USE_READ);
}

static void watch_unless_const(lua_State *L, const Parameter *type, const Place *place) {
  (void)place;
  if (!type->is_const) watch_buffer(L, -1, USE_PASSED);
}

void parameters_announce(lua_State *L, int first, const Routine *routine) {
  int given = lua_gettop(L) - first + 1, count = routine->signature.count;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (given != count)
    raise_error(L, "%s takes %d argument%s, got %d", parameters_push_declaration(L, routine), count,
                count == 1 ? "" : "s", given);
  visit_buffers(L, first, routine, warn_of_wrong_floats);
  if (!instance_of(L)->is_watched) return;
  visit_buffers(L, first, routine, watch_if_const);
  symbols_watch(L, routine);
  visit_buffers(L, first, routine, watch_unless_const);
}

void parameters_convert(lua_State *L, int first, const Routine *routine,
                        RoutineArguments *arguments) {
  const UserSignature *signature = &routine->signature;
  if (lua_gettop(L) - first + 1 != signature->count) parameters_announce(L, first, routine);
  raise_on_error(L, routine_place_arguments(routine, arguments));
  for (int i = 0; i < signature->count; i++)
    value_convert(L, first + i, &signature->parameters[i], &(Place){routine, NULL, i + 1},
                  arguments->addresses[i]);
}

static void mark_side_stream(lua_State *L, const Parameter *type, const Place *place) {
  (void)type, (void)place;
  buffer_test(L, -1)->allocation->is_used_by_side_stream = true;
}

void parameters_mark_side_stream(lua_State *L, int first, const Routine *routine) {
  visit_buffers(L, first, routine, mark_side_stream);
}
