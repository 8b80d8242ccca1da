#include "bindings/core/suggestion.h"

#include "bindings/core/foreign_names.h"
#include "kernels/support/spelling.h"

#include <lauxlib.h>
#include <string.h>

enum { MAX_LISTED = 12 };

static bool is_among(const char *name, const char *const *known) {
  while (*known && strcmp(name, *known) != 0) known++;
  return *known;
}

static bool has_name(const ForeignNames *row, const char *name) {
  for (const char *at = row->names; *at; at += strspn(at, " ")) {
    size_t length = strcspn(at, " ");
    if (spelling_matches(name, at, length)) return true;
    at += length;
  }
  return false;
}

static bool applies(const ForeignNames *row, const char *what, const char *const *known) {
  bool is_function = strcmp(row->what, "function") == 0;
  if (strcmp(what, "topic") == 0) return is_function || strcmp(row->what, "type") == 0;
  if (strcmp(what, row->what) != 0 || (row->beside && !is_among(row->beside, known))) return false;
  return is_function || !row->equivalent || is_among(row->equivalent, known);
}

static const ForeignNames *find_foreign(const char *what, const char *name,
                                        const char *const *known) {
  for (const ForeignNames *row = foreign_names; row->what; row++)
    if (applies(row, what, known) && has_name(row, name)) return row;
  return NULL;
}

static void add_foreign(luaL_Buffer *text, const ForeignNames *row) {
  const char *quote = strcmp(row->what, "function") == 0 ? "" : "'";
  if (row->equivalent)
    lua_pushfstring(text->L, "; gpush's equivalent is %s%s%s", quote, row->equivalent, quote);
  else
    lua_pushliteral(text->L, "; gpush has none");
  luaL_addvalue(text);
  if (!row->note) return;
  luaL_addstring(text, "; ");
  luaL_addstring(text, row->note);
}

static void add_if_few(luaL_Buffer *text, const char *const *known) {
  int count = 0;
  while (known[count]) count++;
  for (int i = 0; i < count && count <= MAX_LISTED; i++) {
    const char *before = i == 0 ? "; expected" : i < count - 1 ? "," : " or";
    lua_pushfstring(text->L, "%s '%s'", before, known[i]);
    luaL_addvalue(text);
  }
}

/* A known name in another style, such as InclusiveScan, comes before the table. */
const char *push_suggestion(lua_State *L, const char *what, const char *name,
                            const char *const *known) {
  luaL_checkstack(L, 4, NULL);
  const char *nearest = spelling_nearest(name, known);
  bool is_restyled = nearest && spelling_matches(name, nearest, strlen(nearest));
  const ForeignNames *row = is_restyled ? NULL : find_foreign(what, name, known);
  if (nearest && !row) return lua_pushfstring(L, "; did you mean '%s'?", nearest);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  if (row)
    add_foreign(&text, row);
  else
    add_if_few(&text, known);
  luaL_pushresult(&text);
  return lua_tostring(L, -1);
}
