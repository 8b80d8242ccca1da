#include "bindings/data/generators.h"

#include "bindings/core/api.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/item.h"
#include "kernels/expr/number_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static Handle *push_generator(lua_State *L, IteratorKind kind, Type type, int64_t length) {
  Handle *handle = handle_push(L, kind, length, 1, 0);
  handle->type = type;
  handle->writable = false;
  return handle;
}

/* A generator makes scalars. A tuple has one a field, on top of the stack, to be zipped. */
static void zip_fields(lua_State *L, Type type, int64_t length) {
  if (!type.tuple) return;
  int first = lua_gettop(L) - type.count + 1;
  handle_push(L, ITERATOR_ZIP, length, first, type.count);
  lua_replace(L, first);
  lua_settop(L, first);
}

Handle *generator_push_counting(lua_State *L, int start) {
  int step = start + 1;
  Word whole[] = {{.integer = 0}, {.integer = 1}};
  Word floats[] = {{.number = lua_isnil(L, start) ? 0 : check_number(L, start, "the start")},
                   {.number = lua_isnil(L, step) ? 1 : check_number(L, step, "the step")}};
  bool is_whole = (lua_isnil(L, start) || to_whole(L, start, &whole[0].integer)) &&
                  (lua_isnil(L, step) || to_whole(L, step, &whole[1].integer));
  Handle *handle = push_generator(L, is_whole ? ITERATOR_COUNTING : ITERATOR_COUNTING_FLOATS,
                                  type_of(is_whole ? SCALAR_I64 : SCALAR_F64), UNBOUNDED);
  memcpy(handle->words, is_whole ? whole : floats, sizeof whole);
  return handle;
}

static int counting(lua_State *L) {
  int last = lua_gettop(L);
  expect_arguments(L, 3);
  if (last > 0 && last < 3 && lua_type(L, last) == LUA_TSTRING) lua_rotate(L, last, -1);
  Handle *handle = generator_push_counting(L, 1);
  if (!lua_isnil(L, 3)) handle->type = check_type(L, 3, "the type");
  if (handle->type.tuple) raise_expected(L, 3, "the type", "a scalar type");
  return 1;
}

static void push_constant(lua_State *L, int value, const char *what, Type type) {
  char item[TYPE_MAX_SIZE];
  item_check(L, value, what, type, item);
  for (int i = 0; i < type.count; i++) {
    Handle *field = push_generator(L, ITERATOR_CONSTANT, type_of(type.fields[i]), UNBOUNDED);
    memcpy(field->words, item + type_offset(type, i), (size_t)scalar_size(type.fields[i]));
  }
  zip_fields(L, type, UNBOUNDED);
}

const Iterator *generator_constant(Call *call, int value, const char *what, Type type) {
  push_constant(call->L, value, what, type);
  return call_input(call, -1);
}

const Iterator *generator_constant_for(Call *call, int value, int out) {
  const Handle *handle = lua_touserdata(call->L, out);
  Type type = handle->readable ? call_item_type(call->L, out)
                               : item_natural_type(call->L, value, "the value");
  return generator_constant(call, value, "the value", type);
}

static int constant(lua_State *L) {
  expect_arguments(L, 2);
  Type type = lua_isnil(L, 2) ? item_natural_type(L, 1, "the value") : check_type(L, 2, "the type");
  push_constant(L, 1, "the value", type);
  return 1;
}

/* Default seeds lie far from the small ones that people choose. */
static uint64_t choose_seed(lua_State *L, int index) {
  if (index && !lua_isnil(L, index)) return (uint64_t)check_whole(L, index, "the seed");
  return 0x5eed000000000000 + instance_of(L)->seed_calls++;
}

static int shuffle(lua_State *L) {
  expect_arguments(L, 2);
  int64_t length = check_count(L, 1, "the length");
  Handle *handle = push_generator(L, ITERATOR_SHUFFLE, type_of(SCALAR_I64), length);
  handle->words[0].bits = choose_seed(L, 2);
  handle->words[1].integer = length;
  /* Halves of fewer than three bits would reach too few of the permutations. */
  handle->words[2].integer = length <= 64 ? 6 : 64 - __builtin_clzll((uint64_t)length - 1);
  return 1;
}

static int discard(lua_State *L) {
  expect_arguments(L, 0);
  handle_push(L, ITERATOR_DISCARD, UNBOUNDED, 1, 0)->readable = false;
  return 1;
}

ASSERT_SCALARS_FIT_WORD("constants and the bounds of random items");

static Word check_bound(lua_State *L, int index, const char *what, Scalar scalar) {
  Word bytes = {0};
  item_check(L, index, what, type_of(scalar), &bytes);
  return scalar_load(scalar, &bytes);
}

static Error *check_range(Scalar scalar, Word min, Word max) {
  if (scalar_is_float(scalar)) {
    if (isfinite(min.number) && isfinite(max.number) && min.number < max.number) return NULL;
    return error_new("min must be below max, and both finite in %s; got %s and %s",
                     scalar_name(scalar), number_text(min.number, LUA_DIGITS).text,
                     number_text(max.number, LUA_DIGITS).text);
  }
  if (scalar == SCALAR_U64 ? min.bits <= max.bits : min.integer <= max.integer) return NULL;
  return error_new(scalar == SCALAR_U64 ? "min must not be above max, got %" PRIu64 " and %" PRIu64
                                        : "min must not be above max, got %" PRId64 " and %" PRId64,
                   min.integer, max.integer);
}

static void choose_range(lua_State *L, int min_at, int max_at, Scalar scalar, Word *range) {
  bool is_float = scalar_is_float(scalar);
  range[0] = is_float || max_at ? (Word){0} : (Word){.integer = scalar_min(scalar)};
  range[1] = is_float ? (Word){.number = 1} : (Word){.integer = scalar_max(scalar)};
  if (min_at) range[0] = check_bound(L, min_at, "min", scalar);
  if (max_at) range[1] = check_bound(L, max_at, "max", scalar);
  raise_on_error(L, check_range(scalar, range[0], range[1]));
}

static int random_buffer(lua_State *L) {
  expect_options(L, 2, 2, (const char *[]){"min", "max", "seed", NULL});
  Type type = check_type(L, 1, "the type");
  int64_t length = check_count(L, 2, "the length");
  int min_at = push_option(L, 3, "min"), max_at = push_option(L, 3, "max");
  uint64_t seed = choose_seed(L, push_option(L, 3, "seed"));
  for (int i = 0; i < type.count; i++) {
    Handle *field = push_generator(L, ITERATOR_RANDOM, type_of(type.fields[i]), length);
    field->words[0].bits = seed + (uint64_t)i * 0x9e3779b97f4a7c15;
    choose_range(L, min_at, max_at, type.fields[i], field->words + 1);
  }
  zip_fields(L, type, length);
  reading_collect(L, lua_gettop(L), NULL, MEMORY_DEVICE);
  return 1;
}

const luaL_Reg generator_functions[] = {
    {"counting", counting}, {"constant", constant}, {"random", random_buffer},
    {"shuffle", shuffle},   {"discard", discard},   {NULL, NULL},
};
