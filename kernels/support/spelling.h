/* Finds the name that a misspelt name was meant to be. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether `name` and the first `length` bytes of `other` are the same but for letter case and the
 * separators in "-_% ". */
bool spelling_matches(const char *name, const char *other, size_t length);

/* The entry of `known`, a list that ends with NULL, of which `name` is most likely a misspelling or
 * an abbreviation. NULL if no entry is near enough. */
const char *spelling_nearest(const char *name, const char *const *known);

/* Like tolower, but independent of the locale. */
static inline char spelling_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c); }
