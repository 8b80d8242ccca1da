/* Reads the arguments of API functions, and raises errors that name the function, the argument,
 * what was expected and what was given. */
#pragma once

#include "kernels/expr/type.h"

#include <lauxlib.h>
#include <lua.h>

/* The significant digits with which Lua prints a float. */
enum { LUA_DIGITS = 14 };

/* Like luaL_setfuncs, but gives each function its name as its first upvalue, for errors. Lua's own
 * guess at the name is whichever variable the caller used. */
void register_functions(lua_State *L, const luaL_Reg *functions);
const char *function_name(lua_State *L);

/* Pushes a table of private functions, whose errors all give the same `name`. */
void push_module(lua_State *L, const luaL_Reg *functions, const char *name);

/* Whether a frame, whose source has been read, runs code that is not gpush's own. gpush's own
 * chunks are named "=[gpush] ...". */
bool is_users_code(const lua_Debug *frame);

/* Finds the nearest frame of a user's Lua code, and returns whether there is any. */
bool find_caller(lua_State *L, lua_Debug *frame);

/* Pushes "file:line: TEXT" for that frame, or only the text if there is none. */
const char *push_with_caller(lua_State *L, const char *text);

/* raise_error takes lua_pushfstring's formats. raise_expected says "WHAT must be EXPECTED, got",
 * and describes the value at `index`. */
_Noreturn void raise_error(lua_State *L, const char *format, ...);
_Noreturn void raise_expected(lua_State *L, int index, const char *what, const char *expected);

/* Frees the error and raises it. Does nothing for NULL. */
void raise_on_error(lua_State *L, Error *error);

/* How many errors of kind ERROR_DEVICE_FAULT have been raised. Lua gets them as plain strings, so a
 * caller learns the kind of a caught error by comparing this count before and after the call. */
lua_Integer device_faults_raised(lua_State *L);

/* Pushes a short description of a value: "300", "the string 'a'", "a table". It may leave another
 * value below that. */
const char *push_description(lua_State *L, int index);

/* Whether the value is an integer, or a float with a whole value. Strings are neither. */
bool to_whole(lua_State *L, int index, int64_t *value);

int64_t check_whole(lua_State *L, int index, const char *what);
int64_t check_count(lua_State *L, int index, const char *what);
double check_number(lua_State *L, int index, const char *what);
const char *check_string(lua_State *L, int index, const char *what);
Type check_type(lua_State *L, int index, const char *what);

/* The position of a string argument in `choices`, a list that ends with NULL. */
int check_choice(lua_State *L, int index, const char *what, const char *const *choices);

/* These two are for private modules, and raise Lua's own errors. push_string_array turns a list of
 * strings into an array that ends with NULL. The list keeps the strings alive. */
FILE *check_open_file(lua_State *L, int index);
const char **push_string_array(lua_State *L, int index);

/* Refuses more than `count` arguments, and pads fewer with nil. */
void expect_arguments(lua_State *L, int count);

/* For a function of `required` to `count` arguments and then options: puts the options, or nil, at
 * count + 1, and refuses any that is not in `known`, a list that ends with NULL. */
void expect_options(lua_State *L, int required, int count, const char *const *known);

/* If the option is given, pushes it and returns its index; otherwise returns 0. */
int push_option(lua_State *L, int options, const char *name);

bool boolean_option(lua_State *L, int options, const char *name, bool otherwise);
