/* The C functions that device functions may call: the pure ones of `math`, and gpush's casts. */
#pragma once

#include "bindings/translate/value.h"

/* The function's number, or -1. It is known by identity, whatever name it goes by. */
int library_identify(lua_State *L, int index);

Values library_call(Translator *translator, int builtin, Values arguments);
