#include "bindings/handles/counting.h"

#include "bindings/handles/iterators.h"
#include "kernels/runtime/checks.h"

#include <math.h>

__extension__ typedef __int128 Exact;

/* A start or a step. */
typedef struct Term {
  double number;
  bool is_float; /* Whether it is a float in Lua. */
  bool is_whole;
  Exact whole; /* Its value if it is whole, clamped to a range that is well beyond 64 bits. */
} Term;

static Term check_term(lua_State *L, int index, const char *what, int otherwise) {
  if (lua_isnil(L, index)) return (Term){otherwise, false, true, otherwise};
  double number = check_number(L, index, what);
  if (lua_isinteger(L, index)) return (Term){number, false, true, lua_tointeger(L, index)};
  if (!isfinite(number) || floor(number) != number) return (Term){number, true, false, 0};
  return (Term){number, true, true, (Exact)fmin(fmax(number, -0x1p66), 0x1p66)};
}

static bool fits_i64(Term term) { return term.whole >= INT64_MIN && term.whole <= INT64_MAX; }

/* The number of items before the first that is below the lowest i64, or above `highest`. */
static int64_t length_within(Term start, Term step, Exact highest) {
  if (start.whole < INT64_MIN || start.whole > highest) return 0;
  if (step.whole == 0) return UNBOUNDED;
  Exact last = ((step.whole > 0 ? highest : INT64_MIN) - start.whole) / step.whole;
  return last < UNBOUNDED ? (int64_t)last + 1 : UNBOUNDED;
}

/* The max_length of a count in an integer type. Integers wrap, as they do in Lua and in a store to
 * a narrower type, so they never end. A Lua float never wraps, so a count whose start or step is a
 * float ends where it would pass 64 bits. */
static int64_t length_of_integers(Term start, Term step, Scalar scalar) {
  bool is_narrow = scalar_digits(scalar) < scalar_digits(SCALAR_I64);
  if ((!start.is_float && !step.is_float) || scalar_is_wide(scalar)) return UNBOUNDED;
  if (is_narrow && fits_i64(start) && fits_i64(step)) return UNBOUNDED;
  return length_within(start, step, scalar == SCALAR_I64 ? INT64_MAX : (Exact)UINT64_MAX);
}

static Handle *push_floats(lua_State *L, Term start, Term step) {
  Handle *handle =
      iterator_push_generator(L, ITERATOR_COUNTING_FLOATS, type_of(SCALAR_F64), UNBOUNDED);
  handle->words[0].number = start.number;
  handle->words[1].number = step.number;
  return handle;
}

/* Pushes an iterator of the type in which it computes. A count for a float type can go on in f64
 * where i64 ends. That is slower, so it is chosen only if the first `length` items need it. */
static Handle *push_count(lua_State *L, int index, Type type, int64_t length) {
  Term start = check_term(L, index, "the start", 0), step = check_term(L, index + 1, "the step", 1);
  Scalar scalar = type.count == 1 ? type.fields[0] : SCALAR_I64;
  bool wants_integers = type.count == 1 && scalar_is_integer(scalar);
  if (!start.is_whole || !step.is_whole ||
      (!wants_integers && !(fits_i64(start) && fits_i64(step))))
    return push_floats(L, start, step);
  if (scalar_is_wide(scalar) && !(fits_i64(start) && fits_i64(step)))
    raise_error(L, "the start and the step of %s must fit in i64", scalar_name(scalar));
  Handle *handle = iterator_push_generator(L, ITERATOR_COUNTING, type_of(SCALAR_I64), UNBOUNDED);
  handle->words[0].bits = (uint64_t)start.whole;
  handle->words[1].bits = (uint64_t)step.whole;
  int64_t max_length = scalar_is_integer(scalar) ? length_of_integers(start, step, scalar)
                                                 : length_within(start, step, INT64_MAX);
  if (scalar_is_wide(scalar)) handle->type = type_of(scalar);
  if (scalar_is_integer(scalar) || max_length >= length) {
    handle->max_length = max_length;
    return handle;
  }
  handle->kind = ITERATOR_COUNTING_BEYOND;
  handle->type = type_of(scalar);
  handle->words[2].integer = max_length;
  return handle;
}

void counting_push(lua_State *L, int start, Type type) {
  Handle *handle = push_count(L, start, type, MAX_CALL_LENGTH);
  if (type.count > 0) handle->type = type;
  if (handle->max_length == 0)
    raise_expected(L, start, "the start", "within the range of the type");
}

void counting_push_sequence(lua_State *L, int start, Type type, int64_t length) {
  const Handle *handle = push_count(L, start, type, length);
  if (length > handle->max_length)
    raise_error(L, "item %I is beyond the range of %s", (lua_Integer)handle->max_length,
                type.count == 1 ? type_name(type).text : "i64");
}
