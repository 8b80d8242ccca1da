/* Reading what lies outside a function: upvalues, fields, and items of inputs. */
#pragma once

#include "bindings/translate/value.h"

/* The function at `index`, as probe 0. */
Value capture_root(Translator *translator, int index);

Value capture_upvalue(Translator *translator, Value function, int upvalue);

/* object[key] and #object. */
Value capture_index(Translator *translator, Value object, Value key);
Value capture_length(Translator *translator, Value object);

/* KIND_NIL for what was not captured as an object. */
ValueKind capture_kind(const Translator *translator, Value value);

/* Whether two captured values are one Lua object. */
bool capture_is_same(const Translator *translator, Value a, Value b);

const Prototype *capture_prototype(Translator *translator, Value function);
