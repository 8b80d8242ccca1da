#include "bindings/user/values.h"

#include "bindings/handles/buffer.h"
#include "bindings/handles/item.h"
#include "bindings/user/tensor_map.h"

#include <stdio.h>

/* Names */

static void add_indices(const Place *place, PlaceName *name) {
  if (!place->list) return;
  add_indices(place->list, name);
  size_t used = strlen(name->text);
  (void)snprintf(name->text + used, sizeof name->text - used, "[%d]", place->number);
}

PlaceName place_name(const Place *place) {
  PlaceName indices = {""}, name;
  add_indices(place, &indices);
  bool is_item = place->list;
  while (place->list) place = place->list;
  (void)snprintf(name.text, sizeof name.text, "%s%.56s%sargument %d of %.100s",
                 is_item ? "item " : "", indices.text, is_item ? " of " : "", place->number,
                 routine_name(place->routine));
  return name;
}

static const char *push_struct(lua_State *L, const UserSignature *signature,
                               const Parameter *type) {
  lua_pushliteral(L, "{");
  for (int i = 0, offset = 0; i < type->count; i++) {
    lua_pushstring(L, i > 0 ? ", " : "");
    value_push_type(L, signature, signature_part(signature, type, i, &offset));
    lua_concat(L, 3);
  }
  lua_pushliteral(L, "}");
  lua_concat(L, 2);
  return lua_tostring(L, -1);
}

/* As in C, the outer length comes first: f32[2][3] is two lists of three. */
static const char *push_array(lua_State *L, const UserSignature *signature, const Parameter *type) {
  int offset = 0;
  lua_pushliteral(L, "");
  for (; type->kind == GPUSH_ARRAY; type = signature_part(signature, type, 0, &offset)) {
    lua_pushfstring(L, "[%d]", type->count);
    lua_concat(L, 2);
  }
  value_push_type(L, signature, type);
  lua_insert(L, -2);
  lua_concat(L, 2);
  return lua_tostring(L, -1);
}

const char *value_push_type(lua_State *L, const UserSignature *signature, const Parameter *type) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  switch (type->kind) {
  case GPUSH_SCALAR: return lua_pushstring(L, scalar_name(type->scalar));
  case GPUSH_TYPED_POINTER: return lua_pushfstring(L, "%s *", scalar_name(type->scalar));
  case GPUSH_OPAQUE_POINTER: return lua_pushliteral(L, "void *");
  case GPUSH_TENSOR_MAP: return lua_pushliteral(L, "CUtensorMap");
  case GPUSH_STRUCT: return push_struct(L, signature, type);
  case GPUSH_ARRAY: return push_array(L, signature, type);
  default: return lua_pushfstring(L, "%d byte%s", type->size, type->size == 1 ? "" : "s");
  }
}

/* Pointers */

static _Noreturn void raise_no_buffer(lua_State *L, int index, const Parameter *type,
                                      const char *what) {
  const char *expected = type->kind == GPUSH_TYPED_POINTER
                             ? lua_pushfstring(L, "a buffer of %s", scalar_name(type->scalar))
                             : "a buffer";
  const Handle *handle = handle_test(L, index);
  if (lua_isnil(L, index))
    raise_error(L, "%s must be %s, got nil; a null pointer is false", what, expected);
  if (!handle) raise_expected(L, index, what, expected);
  if (handle->kind == ITERATOR_BUFFER)
    raise_error(L, "%s must be %s, got one of %s", what, expected, type_name(handle->type).text);
  raise_error(L, "%s must be %s, got an iterator, which has no memory; use :collect()", what,
              expected);
}

static Word check_pointer(lua_State *L, int index, const Parameter *type, const Place *place) {
  if (lua_isboolean(L, index) && !lua_toboolean(L, index)) return (Word){0};
  Handle *buffer = luaL_testudata(L, index, BUFFER_NAME);
  bool is_typed = type->kind == GPUSH_TYPED_POINTER;
  if (!buffer || (is_typed && !type_equal(buffer->type, type_of(type->scalar))))
    raise_no_buffer(L, index, type, place_name(place).text);
  if (handle_is_freed(L, buffer))
    raise_error(L, "%s is a buffer that has been freed", place_name(place).text);
  Word address = buffer->words[0];
  if (!is_typed && address.bits % (uint64_t)type->alignment != 0)
    raise_error(L, "%s must be a buffer that is aligned to %d bytes, got one at %p",
                place_name(place).text, type->alignment, address.pointer);
  return address;
}

/* Tensor maps */

/* A kernel may declare a struct of its own in place of CUtensorMap, so any type of that size takes
 * one. So does a pointer to any type that is aligned like it. */
static bool is_tensor_map_for(lua_State *L, int index, const Parameter *type) {
  enum { MIN_ALIGNMENT = 64 };
  bool suits = type->kind == GPUSH_OPAQUE_POINTER ? type->alignment >= MIN_ALIGNMENT
                                                  : parameter_size(type) == TENSOR_MAP_BYTES;
  return suits && type->kind != GPUSH_ARRAY && tensor_map_test(L, index);
}

static void convert_tensor_map(lua_State *L, int index, const Parameter *type, const Place *place,
                               char *bytes) {
  void *address = tensor_map_address(L, index);
  if (handle_is_freed(L, &tensor_map_push_buffer(L, index)->handle))
    raise_error(L, "%s is a tensor map of a buffer that has been freed", place_name(place).text);
  lua_pop(L, 1);
  if (!parameter_is_pointer(type))
    memcpy(bytes, tensor_map_test(L, index), TENSOR_MAP_BYTES);
  else if (address)
    memcpy(bytes, &address, sizeof address);
  else
    raise_error(L, "%s was changed during the call", place_name(place).text);
}

/* A kernel can store through a tensor map that is const. */
static void visit_tensor_map(lua_State *L, int index, const Parameter *type, const Place *place,
                             BufferVisitor *visit) {
  if (parameter_is_pointer(type)) tensor_map_upload(L, index);
  tensor_map_push_buffer(L, index);
  visit(L, &(Parameter){.kind = GPUSH_TENSOR_MAP}, place);
  lua_pop(L, 1);
}

/* Values */

/* A string such as "1024" is a number that the caller forgot to convert, and not its bytes. */
static bool is_packed(lua_State *L, int index, const Parameter *type) {
  return lua_type(L, index) == LUA_TSTRING &&
         lua_rawlen(L, index) == (lua_Unsigned)parameter_size(type) &&
         !(type->kind == GPUSH_SCALAR && lua_isnumber(L, index));
}

/* A struct whose one member is an array, such as a std::array, may be given as that array. */
static const Parameter *type_of_list(lua_State *L, int index, const UserSignature *signature,
                                     const Parameter *type) {
  int offset = 0;
  if (type->kind != GPUSH_STRUCT || type->count != 1 || lua_rawlen(L, index) < 2) return type;
  const Parameter *member = signature_part(signature, type, 0, &offset);
  return member->kind == GPUSH_ARRAY && offset == 0 ? member : type;
}

/* A table with keys cannot fill a struct, since its members' names are not known. */
static bool has_key(lua_State *L, int index) {
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (!lua_isinteger(L, -2)) {
      lua_pop(L, 2);
      return true;
    }
  return false;
}

static _Noreturn void raise_no_value(lua_State *L, int index, const Parameter *type,
                                     const Place *place) {
  int size = parameter_size(type), length = (int)lua_rawlen(L, index);
  const char *expected = lua_pushfstring(L, "a string of %d byte%s", size, size == 1 ? "" : "s");
  const char *got = push_description(L, index), *why = "";
  if (lua_type(L, index) == LUA_TSTRING) got = lua_pushfstring(L, "a string of %d", length);
  if (lua_istable(L, index))
    got = has_key(L, index) ? "a table with keys" : lua_pushfstring(L, "a list of %d", length);
  if (type->kind == GPUSH_TENSOR_MAP)
    expected = lua_pushfstring(L, "a tensor map from gpu.tensor_map, or %s", expected);
  else if (parameter_is_list(type))
    expected = lua_pushfstring(L, "a list of %d for %s, or %s", type->count,
                               value_push_type(L, &place->routine->signature, type), expected);
  else
    why = "; its type is no plain struct, so make its bytes with string.pack";
  raise_error(L, "%s must be %s, got %s%s", place_name(place).text, expected, got, why);
}

static void convert_list(lua_State *L, int index, const Parameter *type, const Place *place,
                         char *bytes) {
  const UserSignature *signature = &place->routine->signature;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  memset(bytes, 0, (size_t)type->size);
  type = type_of_list(L, index, signature, type);
  if (lua_rawlen(L, index) != (lua_Unsigned)type->count || has_key(L, index))
    raise_no_value(L, index, type, place);
  for (int i = 0, offset = 0; i < type->count; i++) {
    const Parameter *part = signature_part(signature, type, i, &offset);
    lua_rawgeti(L, index, i + 1);
    value_convert(L, lua_gettop(L), part, &(Place){place->routine, place, i + 1}, bytes + offset);
    lua_pop(L, 1);
  }
}

void value_convert(lua_State *L, int index, const Parameter *type, const Place *place,
                   char *bytes) {
  if (is_tensor_map_for(L, index, type)) {
    convert_tensor_map(L, index, type, place, bytes);
  } else if (parameter_is_pointer(type)) {
    Word address = check_pointer(L, index, type, place);
    memcpy(bytes, &address, sizeof address);
  } else if (is_packed(L, index, type)) {
    memcpy(bytes, lua_tostring(L, index), lua_rawlen(L, index));
  } else if (type->kind == GPUSH_SCALAR) {
    if (!item_fits(L, index, type_of(type->scalar), bytes))
      item_raise_misfit(L, index, place_name(place).text, type_of(type->scalar));
  } else if (parameter_is_list(type) && lua_istable(L, index)) {
    convert_list(L, index, type, place, bytes);
  } else {
    raise_no_value(L, index, type, place);
  }
}

/* The list stays on the stack, since the visitor may run code that takes it out of its parent. */
static void visit_list(lua_State *L, int index, const Parameter *type, const Place *place,
                       BufferVisitor *visit) {
  const UserSignature *signature = &place->routine->signature;
  type = type_of_list(L, index, signature, type);
  for (int i = 0, offset = 0; i < type->count; i++) {
    const Parameter *part = signature_part(signature, type, i, &offset);
    if (part->kind == GPUSH_SCALAR && type->kind == GPUSH_ARRAY) return;
    lua_rawgeti(L, index, i + 1);
    value_visit_buffers(L, lua_gettop(L), part, &(Place){place->routine, place, i + 1}, visit);
    lua_pop(L, 1);
  }
}

void value_visit_buffers(lua_State *L, int index, const Parameter *type, const Place *place,
                         BufferVisitor *visit) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (parameter_is_list(type) && lua_istable(L, index)) {
    visit_list(L, index, type, place, visit);
  } else if (is_tensor_map_for(L, index, type)) {
    visit_tensor_map(L, index, type, place, visit);
  } else if (parameter_is_pointer(type) && buffer_test(L, index)) {
    lua_pushvalue(L, index);
    visit(L, type, place);
    lua_pop(L, 1);
  }
}
