/* Suggestions for misspelt names. */
#pragma once

/* The entry of `known`, a non-empty list that ends with NULL, that is the fewest edits from `name`.
 * Letter case is ignored. */
const char *spelling_nearest(const char *name, const char *const *known);

/* Like tolower, but independent of the locale. */
static inline char spelling_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c); }
