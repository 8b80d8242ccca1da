/* The module "scalars": the rows of kernels/prelude/scalars.h, as a list of tables such as
 * {name = "i8", class = "SIGNED"}. */
#include "bindings/core/api.h"
#include "bindings/core/fields.h"

#define NAME_AND_CLASS(ID, name, size, alignment, class, ...) {#name, #class},

int open_scalars(lua_State *L) {
  static const struct {
    const char *name, *class;
  } rows[SCALAR_COUNT] = {GPUSH_SCALARS(NAME_AND_CLASS)};
  lua_createtable(L, SCALAR_COUNT, 0);
  for (int i = 0; i < SCALAR_COUNT; i++) {
    lua_createtable(L, 0, 2);
    set_string(L, "name", rows[i].name);
    set_string(L, "class", rows[i].class);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}
