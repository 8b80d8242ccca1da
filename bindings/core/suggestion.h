/* Advice on a name that gpush does not know. */
#pragma once

#include <lua.h>

/* Pushes the end of a message about an unknown name. It is the first of these that applies:
 *
 * - gpush's equivalent of another library's name, or that it has none (foreign_names.h);
 * - "; did you mean 'NAME'?", for a near spelling;
 * - the known names, if they are few;
 * - an empty string.
 *
 * `what` is the kind of name, such as "option", and `known` is a list that ends with NULL. A
 * "topic" of the help may be a function or a type. */
const char *push_suggestion(lua_State *L, const char *what, const char *name,
                            const char *const *known);
