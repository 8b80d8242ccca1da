/* Converts a Lua value to the bytes of one parameter of a user's function. */
#pragma once

#include "bindings/core/arguments.h"
#include "kernels/user/routine.h"

/* Where a value is in a call: an argument, or an item of a list that is itself somewhere. */
typedef struct Place {
  const Routine *routine;
  const struct Place *list; /* NULL for an argument. */
  int number;               /* Counts from 1, as Lua does. */
} Place;

/* "argument 2 of k", or "item [3][1] of argument 2 of k". */
typedef struct PlaceName {
  char text[192];
} PlaceName;
PlaceName place_name(const Place *place);

/* Raises an error if the value at `index` does not suit the type. Otherwise no Lua code runs, not
 * even a finalizer. Visit the value's buffers first, which readies its tensor maps. */
void value_convert(lua_State *L, int index, const Parameter *type, const Place *place, char *bytes);

/* Gets a buffer at the top of the stack, and the pointer or tensor map that it is for. */
typedef void BufferVisitor(lua_State *L, const Parameter *type, const Place *place);

/* Visits each buffer in the value at `index`, and skips whatever does not suit the type. */
void value_visit_buffers(lua_State *L, int index, const Parameter *type, const Place *place,
                         BufferVisitor *visit);

/* Pushes the text of a type: "f32 *", "{i32, f64[4]}". */
const char *value_push_type(lua_State *L, const UserSignature *signature, const Parameter *type);
