/* The Lua functions that make iterators which read no memory, and gpu.random. */
#include "bindings/core/api.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/counting.h"
#include "bindings/handles/item.h"
#include "bindings/handles/iterators.h"
#include "kernels/expr/number_text.h"

#include <inttypes.h>
#include <math.h>

static int counting(lua_State *L) {
  int last = lua_gettop(L);
  expect_arguments(L, 3);
  if (last > 0 && last < 3 && lua_type(L, last) == LUA_TSTRING) lua_rotate(L, last, -1);
  Type type = lua_isnil(L, 3) ? (Type){0} : check_type(L, 3, "the type");
  if (type.tuple) raise_expected(L, 3, "the type", "a scalar type");
  counting_push(L, 1, type);
  return 1;
}

static int constant(lua_State *L) {
  expect_arguments(L, 2);
  Type type = lua_isnil(L, 2) ? item_natural_type(L, 1, "the value") : check_type(L, 2, "the type");
  iterator_push_constant(L, 1, "the value", type);
  return 1;
}

/* Default seeds are far from the small numbers that people choose, so the two never collide. */
static uint64_t choose_seed(lua_State *L, int index) {
  if (index && !lua_isnil(L, index)) return (uint64_t)check_whole(L, index, "the seed");
  return 0x5eed000000000000 + instance_of(L)->next_seed++;
}

static int shuffle(lua_State *L) {
  expect_arguments(L, 2);
  int64_t length = check_count(L, 1, "the length");
  Handle *handle = iterator_push_generator(L, ITERATOR_SHUFFLE, type_of(SCALAR_I64), length);
  handle->words[0].bits = choose_seed(L, 2);
  handle->words[1].integer = length;
  /* The shuffle is a Feistel network. It gets at least 6 bits, since halves of under 3 bits would
   * give too few permutations. */
  handle->words[2].integer = length <= 64 ? 6 : 64 - __builtin_clzll((uint64_t)length - 1);
  return 1;
}

static int discard(lua_State *L) {
  expect_arguments(L, 0);
  handle_push(L, ITERATOR_DISCARD, UNBOUNDED, 1, 0)->readable = false;
  return 1;
}

ASSERT_SCALARS_FIT_WORD("the bounds of random items");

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
    Handle *field = iterator_push_generator(L, ITERATOR_RANDOM, type_of(type.fields[i]), length);
    field->words[0].bits = seed + (uint64_t)i * 0x9e3779b97f4a7c15;
    choose_range(L, min_at, max_at, type.fields[i], field->words + 1);
  }
  iterator_zip_fields(L, type, length);
  transfer_collect(L, lua_gettop(L), NULL, MEMORY_DEVICE);
  return 1;
}

const luaL_Reg generator_functions[] = {
    {"counting", counting}, {"constant", constant}, {"random", random_buffer},
    {"shuffle", shuffle},   {"discard", discard},   {NULL, NULL},
};
