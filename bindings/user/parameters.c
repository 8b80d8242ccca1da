#include "bindings/user/parameters.h"

#include "bindings/handles/buffer.h"
#include "bindings/handles/item.h"
#include "bindings/handles/watch.h"

#include <stdio.h>

const char *parameters_push_declaration(lua_State *L, const Routine *routine) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  luaL_addstring(&text, text_string(&routine->recipe.name));
  luaL_addchar(&text, '(');
  for (int i = 0; i < routine->signature.count; i++) {
    Parameter parameter = routine->signature.parameters[i];
    if (i > 0) luaL_addstring(&text, ", ");
    luaL_addstring(&text,
                   parameter.kind == GPUSH_OPAQUE_POINTER ? "void" : scalar_name(parameter.scalar));
    if (parameter.kind != GPUSH_SCALAR) luaL_addstring(&text, " *");
  }
  luaL_addchar(&text, ')');
  luaL_pushresult(&text);
  return lua_tostring(L, -1);
}

static _Noreturn void raise_no_buffer(lua_State *L, int index, const char *what,
                                      Parameter parameter) {
  const char *expected = parameter.kind == GPUSH_TYPED_POINTER
                             ? lua_pushfstring(L, "a buffer of %s", scalar_name(parameter.scalar))
                             : "a buffer";
  const Handle *handle = handle_test(L, index);
  if (!handle) raise_expected(L, index, what, expected);
  if (handle->kind == ITERATOR_BUFFER)
    raise_error(L, "%s must be %s, got one of %s", what, expected, type_name(handle->type).text);
  raise_error(L, "%s must be %s, got an iterator, which has no memory; use :collect()", what,
              expected);
}

typedef struct ArgumentName {
  char text[128];
} ArgumentName;

static ArgumentName argument_name(const Routine *routine, int index) {
  ArgumentName name;
  (void)snprintf(name.text, sizeof name.text, "argument %d of %.100s", index + 1,
                 text_string(&routine->recipe.name));
  return name;
}

static bool has_wider_float(Type type) {
  for (int i = 0; i < type.count; i++)
    if (scalar_is_float(type.fields[i]) && scalar_size(type.fields[i]) > 2) return true;
  return false;
}

/* A warning may run finalizers, so all are given before any buffer's address is taken. */
static void warn_of_wrong_floats(lua_State *L, int first, const Routine *routine) {
  for (int i = 0; i < routine->signature.count; i++) {
    const Buffer *buffer =
        routine->signature.parameters[i].is_half ? buffer_test(L, first + i) : NULL;
    if (!buffer || !has_wider_float(buffer->handle.type)) continue;
    ArgumentName what = argument_name(routine, i);
    instance_warn(L, what.text,
                  "%s points to 16-bit floats, and got a buffer of %s, whose items are not "
                  "converted; if its bytes are meant, pass x:view(\"u16\")",
                  what.text, type_name(buffer->handle.type).text);
  }
}

static Word check_pointer(lua_State *L, int index, const char *what, Parameter parameter) {
  Handle *buffer = luaL_testudata(L, index, BUFFER_NAME);
  bool is_typed = parameter.kind == GPUSH_TYPED_POINTER;
  if (!buffer || (is_typed && !type_equal(buffer->type, type_of(parameter.scalar))))
    raise_no_buffer(L, index, what, parameter);
  if (handle_is_freed(L, buffer)) raise_error(L, "%s is a buffer that has been freed", what);
  Word address = buffer->words[0];
  if (!is_typed && address.bits % (uint64_t)parameter.alignment != 0)
    raise_error(L, "%s must be a buffer that is aligned to %d bytes, got one at %p", what,
                parameter.alignment, address.pointer);
  return address;
}

void parameters_convert(lua_State *L, int first, const Routine *routine, RoutineValue *values) {
  const UserSignature *signature = &routine->signature;
  int given = lua_gettop(L) - first + 1;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (given != signature->count)
    raise_error(L, "%s takes %d argument%s, got %d", parameters_push_declaration(L, routine),
                signature->count, signature->count == 1 ? "" : "s", given);
  warn_of_wrong_floats(L, first, routine);
  for (int i = 0; i < given; i++)
    if (signature->parameters[i].is_const) watch_buffer(L, first + i, USE_READ);
  for (int i = 0; i < given; i++)
    if (!signature->parameters[i].is_const) watch_buffer(L, first + i, USE_PASSED);
  for (int i = 0; i < given; i++) {
    Parameter parameter = signature->parameters[i];
    ArgumentName what = argument_name(routine, i);
    if (parameter.kind == GPUSH_SCALAR)
      item_check(L, first + i, what.text, type_of(parameter.scalar), &values[i]);
    else
      values[i].word = check_pointer(L, first + i, what.text, parameter);
  }
}
