/* The C functions that device functions may call: the pure ones of `math`, and gpush's casts. */
#pragma once

#include "bindings/translate/value.h"

/* The number of the C function at `index` among the builtins, or -1. A builtin is recognised by
 * identity, whatever name it is called by. */
int library_identify(lua_State *L, int index);

Values library_call(Translator *translator, int builtin, Values arguments);
