/* gpu.shuffle, and gpu.random, which collects a random iterator for each field of its items. */
#include "bindings/core/api.h"
#include "bindings/data/transfer.h"
#include "bindings/handles/item.h"
#include "bindings/handles/iterators.h"
#include "bindings/handles/wide.h"
#include "kernels/expr/number_text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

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

typedef enum Distribution { UNIFORM, NORMAL, ZIPF } Distribution;
static const char *const distribution_names[] = {"uniform", "normal", "zipf", NULL};

enum { MIN, MAX, SEED, DISTRIBUTION, ENTROPY, PROBABILITY, MEAN, STDEV, EXPONENT, OPTION_COUNT };
static const char *const option_names[OPTION_COUNT + 1] = {
    "min", "max", "seed", "distribution", "entropy", "probability", "mean", "stdev", "exponent"};

/* The stack index of each option, or 0 if it is not given. */
typedef struct Options {
  int at[OPTION_COUNT];
} Options;

static void check_options_suit(lua_State *L, const Options *options, Distribution distribution) {
  static const Distribution owners[OPTION_COUNT] = {[ENTROPY] = UNIFORM,
                                                    [PROBABILITY] = UNIFORM,
                                                    [MEAN] = NORMAL,
                                                    [STDEV] = NORMAL,
                                                    [EXPONENT] = ZIPF};
  const int *at = options->at;
  for (int i = ENTROPY; i < OPTION_COUNT; i++)
    if (at[i] && owners[i] != distribution)
      raise_error(L, "the option '%s' is only for distribution = '%s'", option_names[i],
                  distribution_names[owners[i]]);
  if (distribution == NORMAL && (at[MIN] || at[MAX]))
    raise_error(L, "a normal distribution has no min or max; give mean and stdev");
  if (at[PROBABILITY] && (at[MIN] || at[MAX] || at[ENTROPY]))
    raise_error(L, "give probability without min, max and entropy");
}

/* Reads an option that is a finite number from `low` to `high`. */
static double number_option(lua_State *L, const Options *options, int option, double otherwise,
                            const char *expected, double low, double high) {
  int index = options->at[option];
  double number = index ? check_number(L, index, option_names[option]) : otherwise;
  if (!isfinite(number) || number < low || number > high)
    raise_expected(L, index, option_names[option], expected);
  return number;
}

static double amount_option(lua_State *L, const Options *options, int option) {
  return number_option(L, options, option, 1, "a finite number of 0 or more", 0, INFINITY);
}

/* The number of draws whose bitwise AND has the entropy. The entropies are those of CCCL. */
static int check_draws(lua_State *L, int index) {
  static const double entropies[] = {0, 1, 0.811, 0.544, 0.337, 0.201};
  double entropy = index ? check_number(L, index, "entropy") : 1;
  for (int draws = 0; draws < COUNT_OF(entropies); draws++)
    if (entropy == entropies[draws]) return draws;
  raise_expected(L, index, "entropy", "1, 0.811, 0.544, 0.337, 0.201 or 0");
}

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

static Word *choose_wide_range(lua_State *L, const Options *options, Scalar scalar,
                               bool starts_at_zero, Word *range) {
  Wide bounds[] = {starts_at_zero ? 0 : wide_min(scalar), ~wide_min(scalar)};
  for (int i = MIN; i <= MAX; i++)
    if (options->at[i]) item_check(L, options->at[i], option_names[i], type_of(scalar), &bounds[i]);
  if (wide_less(scalar, bounds[MAX], bounds[MIN])) raise_error(L, "min must not be above max");
  memcpy(range, bounds, sizeof bounds);
  return range + 4;
}

/* Integers with no `min` start at the type's least value, unless `starts_at_zero`. Returns the word
 * after the range. */
static Word *choose_range(lua_State *L, const Options *options, Scalar scalar, bool starts_at_zero,
                          Word *range) {
  if (scalar_is_wide(scalar)) return choose_wide_range(L, options, scalar, starts_at_zero, range);
  int min_at = options->at[MIN], max_at = options->at[MAX];
  bool is_float = scalar_is_float(scalar);
  range[0] = is_float || starts_at_zero ? (Word){0} : (Word){.integer = scalar_min(scalar)};
  range[1] = is_float ? (Word){.number = 1} : (Word){.integer = scalar_max(scalar)};
  if (min_at) range[0] = check_bound(L, min_at, "min", scalar);
  if (max_at) range[1] = check_bound(L, max_at, "max", scalar);
  raise_on_error(L, check_range(scalar, range[0], range[1]));
  return range + 2;
}

/* These four give a field's iterator its kind, and its words after the seed. */

/* The AND of floats lies between zero and the smallest of them, so the range must include 0. */
static void make_uniform(lua_State *L, const Options *options, Scalar scalar, Handle *field) {
  Word *words = field->words;
  int draws = check_draws(L, options->at[ENTROPY]);
  Word *after = choose_range(L, options, scalar, options->at[MAX], words + 1);
  if (draws > 1 && scalar_is_float(scalar) && (words[1].number > 0 || words[2].number <= 0))
    raise_error(L, "with this entropy, floats need a range that includes 0");
  if (draws == 1) return;
  field->kind = ITERATOR_LOW_ENTROPY;
  after->integer = draws;
}

static void make_bernoulli(lua_State *L, const Options *options, Scalar scalar, Handle *field) {
  if (scalar != SCALAR_BOOL) raise_error(L, "probability is for bool, not %s", scalar_name(scalar));
  field->kind = ITERATOR_BERNOULLI;
  field->words[1].number = number_option(L, options, PROBABILITY, 0, "a number from 0 to 1", 0, 1);
}

static void make_normal(lua_State *L, const Options *options, Scalar scalar, Handle *field) {
  if (scalar == SCALAR_BOOL) raise_error(L, "a normal distribution is for numbers, not bool");
  field->kind = ITERATOR_NORMAL;
  field->words[1].number =
      number_option(L, options, MEAN, 0, "a finite number", -INFINITY, INFINITY);
  field->words[2].number = amount_option(L, options, STDEV);
}

static void make_zipf(lua_State *L, const Options *options, Scalar scalar, Handle *field) {
  if (!scalar_is_integer(scalar))
    raise_error(L, "a Zipf distribution is for integers, not %s", scalar_name(scalar));
  field->kind = ITERATOR_ZIPF;
  Word *after = choose_range(L, options, scalar, true, field->words + 1);
  after->number = amount_option(L, options, EXPONENT);
}

static int random_buffer(lua_State *L) {
  expect_options(L, 2, 2, option_names);
  Type type = check_type(L, 1, "the type");
  int64_t length = check_count(L, 2, "the length");
  Options options;
  for (int i = 0; i < OPTION_COUNT; i++) options.at[i] = push_option(L, 3, option_names[i]);
  int named = options.at[DISTRIBUTION];
  Distribution distribution =
      named ? check_choice(L, named, "distribution", distribution_names) : UNIFORM;
  check_options_suit(L, &options, distribution);
  uint64_t seed = choose_seed(L, options.at[SEED]);
  for (int i = 0; i < type.count; i++) {
    Scalar scalar = type.fields[i];
    Handle *field = iterator_push_generator(L, ITERATOR_RANDOM, type_of(scalar), length);
    field->words[0].bits = seed + (uint64_t)i * 0x9e3779b97f4a7c15;
    if (distribution == NORMAL)
      make_normal(L, &options, scalar, field);
    else if (distribution == ZIPF)
      make_zipf(L, &options, scalar, field);
    else if (options.at[PROBABILITY])
      make_bernoulli(L, &options, scalar, field);
    else
      make_uniform(L, &options, scalar, field);
  }
  iterator_zip_fields(L, type, length);
  transfer_collect(L, lua_gettop(L), NULL, MEMORY_DEVICE);
  return 1;
}

const luaL_Reg random_functions[] = {{"random", random_buffer}, {"shuffle", shuffle}, {NULL, NULL}};
