/* Translates reads of what a function captures: upvalues, table fields, and the items of buffers
 * and iterators. */
#pragma once

#include "bindings/translate/value.h"

/* Captures the function at `index` itself, as probe 0. */
Value capture_root(Translator *translator, int index);

Value capture_upvalue(Translator *translator, Value function, int upvalue);

/* These translate object[key] and #object. */
Value capture_index(Translator *translator, Value object, Value key);
Value capture_length(Translator *translator, Value object);

/* The kind of a captured table, function or input. Any other value gives KIND_NIL. */
ValueKind capture_kind(const Translator *translator, Value value);

/* Whether two captured values are the same Lua object. */
bool capture_is_same(const Translator *translator, Value a, Value b);

const Prototype *capture_prototype(Translator *translator, Value function);
