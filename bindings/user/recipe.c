#include "bindings/user/recipe.h"

#include "kernels/expr/number_text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE = 1, OPTIONS = 2 };

static void read_name(lua_State *L, Recipe *recipe) {
  int index = push_option(L, OPTIONS, "name");
  if (!index && recipe->target == TARGET_DEVICE) {
    recipe_leave_unnamed(recipe);
    return;
  }
  if (!index)
    raise_error(L, "the option name must say which function of the source to use, got nil");
  const char *name = check_string(L, index, "name");
  if (!*name || strchr(name, '\n')) raise_expected(L, index, "name", "the name of a function");
  text_add(&recipe->name, name);
}

/* A whole float is written as an integer, since 2^10 is how Lua says 1024. */
static const char *push_definition(lua_State *L, int index, const char *name) {
  int64_t whole = 0;
  const char *what = lua_pushfstring(L, "defines.%s", name);
  if (lua_type(L, index) == LUA_TSTRING) return check_string(L, index, what);
  if (lua_isboolean(L, index)) return lua_toboolean(L, index) ? "1" : "0";
  if (to_whole(L, index, &whole)) return lua_pushfstring(L, "%I", (lua_Integer)whole);
  if (lua_type(L, index) != LUA_TNUMBER || !isfinite(lua_tonumber(L, index)))
    raise_expected(L, index, what, "a finite number, a string or a boolean");
  return lua_pushstring(L, number_text(lua_tonumber(L, index), DBL_DECIMAL_DIG).text);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Pushes a copy of a table, since a finalizer could change the user's own while its keys are in
 * use. */
static int push_copy(lua_State *L, int table) {
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  return lua_gettop(L);
}

/* The keys are sorted because a table's order differs between processes, and the cache's key must
 * not. */
static const char **push_sorted_keys(lua_State *L, int table, size_t *count) {
  size_t key_count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) key_count++;
  const char **names = lua_newuserdatauv(L, key_count * sizeof *names, 0);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    names[(*count)++] = check_string(L, lua_gettop(L) - 1, "a key of defines");
  qsort(names, *count, sizeof *names, compare_names);
  return names;
}

static void read_defines(lua_State *L, Recipe *recipe) {
  int table = push_option(L, OPTIONS, "defines");
  if (!table) return;
  if (!lua_istable(L, table)) raise_expected(L, table, "defines", "a table such as {UNROLL = 4}");
  table = push_copy(L, table);
  size_t count = 0;
  const char **names = push_sorted_keys(L, table, &count);
  for (int top = lua_gettop(L); count > 0; count--, names++, lua_settop(L, top)) {
    lua_getfield(L, table, *names);
    raise_on_error(L, recipe_define(recipe, *names, push_definition(L, top + 1, *names)));
  }
}

static void read_source(lua_State *L, Recipe *recipe) {
  if (lua_type(L, SOURCE) == LUA_TSTRING)
    raise_on_error(L, recipe_set_text(recipe, check_string(L, SOURCE, "the source")));
  else if (lua_istable(L, SOURCE) && push_option(L, SOURCE, "file"))
    raise_on_error(L, recipe_set_file(recipe, check_string(L, lua_gettop(L), "the source's file")));
  else
    raise_expected(L, SOURCE, "the source", "text or {file = path}");
}

static void read_list(lua_State *L, Recipe *recipe, const char *option,
                      Error *(*add)(Recipe *, const char *)) {
  int list = push_option(L, OPTIONS, option);
  if (!list) return;
  if (!lua_istable(L, list)) raise_expected(L, list, option, "a list of strings");
  const char *what = lua_pushfstring(L, "each item of %s", option);
  lua_Integer length = 0;
  for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) length++;
  for (lua_Integer i = 1; i <= length; i++, lua_pop(L, 1)) {
    if (lua_rawgeti(L, list, i) == LUA_TNIL)
      raise_expected(L, list, option, "a list, with no keys or gaps");
    raise_on_error(L, add(recipe, check_string(L, lua_gettop(L), what)));
  }
}

static void read_compiler(lua_State *L, Recipe *recipe) {
  static const char *const names[] = {"nvrtc", "nvcc", NULL};
  static const CompilerChoice choices[] = {COMPILER_NVRTC, COMPILER_NVCC};
  int index = push_option(L, OPTIONS, "compiler");
  if (index) recipe->compiler = choices[check_choice(L, index, "compiler", names)];
}

static void refuse_unused_options(lua_State *L, const Recipe *recipe) {
  static const char *const for_source[] = {"defines", "include", "compiler"};
  for (int i = 0; recipe->is_prebuilt && i < COUNT_OF(for_source); i++)
    if (push_option(L, OPTIONS, for_source[i]))
      raise_error(L, "the option %s is only for source code, and %s is prebuilt", for_source[i],
                  recipe_origin(recipe));
  if (!recipe->is_prebuilt && push_option(L, OPTIONS, "parameters"))
    raise_error(L, "the option parameters is only for prebuilt code; gpush reads the types of a "
                   "source's kernel by itself");
}

void recipe_read(lua_State *L, Recipe *recipe) {
  int top = lua_gettop(L);
  read_defines(L, recipe);
  read_source(L, recipe);
  refuse_unused_options(L, recipe);
  read_name(L, recipe);
  read_compiler(L, recipe);
  read_list(L, recipe, "include", recipe_add_include);
  read_list(L, recipe, "options", recipe_add_option);
  read_list(L, recipe, "parameters", recipe_add_parameter);
  read_list(L, recipe, "links", recipe_add_link);
  lua_settop(L, top);
}

/* Options may stand beside `file`, in the source's table. This merges them into a new table of
 * options, in which argument 2 wins. If that is given, the source's unknown keys are ignored. */
static void gather_options(lua_State *L, const char *const *known) {
  if (!lua_istable(L, SOURCE) || lua_gettop(L) > OPTIONS) return;
  lua_settop(L, OPTIONS);
  if (lua_isnil(L, OPTIONS)) {
    push_copy(L, SOURCE);
    lua_pushnil(L);
    lua_setfield(L, -2, "file");
  } else if (lua_istable(L, OPTIONS)) {
    int all = push_copy(L, OPTIONS);
    for (; *known; known++)
      if (push_option(L, OPTIONS, *known) || push_option(L, SOURCE, *known))
        lua_setfield(L, all, *known);
  } else {
    return;
  }
  lua_replace(L, OPTIONS);
}

void recipe_expect_arguments(lua_State *L, Target target) {
  static const char *const of_kernel[] = {"name",     "defines",    "include", "options",
                                          "compiler", "parameters", NULL};
  static const char *const of_native[] = {"name", "defines", "include", "options", "links", NULL};
  const char *const *known = target == TARGET_DEVICE ? of_kernel : of_native;
  gather_options(L, known);
  expect_options(L, 1, 1, known);
}
