#include "kernels/algorithms/histogram/even_bins.h"

#include "kernels/expr/number_text.h"

#include <math.h>

static bool is_integer(const Iterator *constant) { return constant->type.fields[0] == SCALAR_I64; }

/* Reads `min` or `max` for integer items. Lua holds a u64 as the integer with the same bits, and
 * can give the end of a 64-bit type's range only as a float. */
static Error *whole_bound(const Iterator *constant, const char *name, Scalar item, Bound *bound) {
  Word value = constant->words[0];
  bool is_unsigned = scalar_exceeds_int64(item);
  if (is_integer(constant)) {
    *bound = is_unsigned ? (Bound)value.bits : value.integer;
    return NULL;
  }
  double lowest = is_unsigned ? 0 : -0x1p63;
  if (!(value.number >= lowest && value.number <= lowest + 0x1p64) ||
      floor(value.number) != value.number)
    return error_new("for items of type %s, %s must be a whole number from %s, got %s",
                     scalar_name(item), name, is_unsigned ? "0 to 2^64" : "-2^63 to 2^63",
                     number_text(value.number, 17).text);
  *bound = (Bound)value.number;
  return NULL;
}

static Error *set_integer_range(EvenBins *bins, const Iterator *min, const Iterator *max) {
  if (min) TRY(whole_bound(min, "min", bins->item, &bins->min));
  bins->max = bins->min + bins->count;
  if (max) TRY(whole_bound(max, "max", bins->item, &bins->max));
  if (bins->min >= bins->max) return error_new("min must be less than max");
  if (bins->max <= (Bound)1 << (scalar_exceeds_int64(bins->item) ? 64 : 63)) return NULL;
  return error_new("the last bins lie beyond the range of 64 bits; give max");
}

static double rounded(const EvenBins *bins, double value) {
  return scalar_traits(bins->item)->computes_as == SCALAR_F32 ? (float)value : value;
}

static double float_bound(const EvenBins *bins, const Iterator *constant) {
  Word value = constant->words[0];
  return rounded(bins, is_integer(constant) ? (double)value.integer : value.number);
}

static Error *set_float_range(EvenBins *bins, const Iterator *min, const Iterator *max) {
  const char *type = scalar_name(scalar_traits(bins->item)->computes_as);
  if (!min || !max)
    return error_new("items of type %s need the options min and max", scalar_name(bins->item));
  bins->low = float_bound(bins, min);
  bins->high = float_bound(bins, max);
  double width = rounded(bins, bins->high - bins->low);
  if (!isfinite(width)) return error_new("min, max and max - min must be finite, as %s", type);
  if (width <= 0) return error_new("min must be less than max, as %s", type);
  bins->scale = rounded(bins, rounded(bins, (double)bins->count) / width);
  return isfinite(bins->scale) ? NULL : error_new("the bins are too narrow for %s", type);
}

Error *even_bins_make(EvenBins *bins, int64_t count, Scalar item, const Iterator *min,
                      const Iterator *max) {
  *bins = (EvenBins){.count = count, .item = item};
  return (scalar_is_float(item) ? set_float_range : set_integer_range)(bins, min, max);
}

/* Whether every item and all of the range fit in an integer type of 32 bits. */
static bool fits(const EvenBins *bins, Scalar item, Scalar type) {
  return scalar_size(item) <= scalar_size(type) && scalar_min(item) >= scalar_min(type) &&
         scalar_max(item) <= scalar_max(type) && bins->min >= scalar_min(type) &&
         bins->max - 1 <= scalar_max(type);
}

static void declare_floats(Program *program, const EvenBins *bins) {
  program_number(program, "min", bins->low);
  program_number(program, "max", bins->high);
  program_number(program, "scale", bins->scale);
}

/* The fraction is rounded up. Its product with an offset is then too high by less than 1 / width,
 * which never reaches the next whole number. */
static void declare_ratio(Program *program, const EvenBins *bins, bool is_narrow) {
  Wide width = (Wide)(bins->max - bins->min), rest = (Wide)bins->count % width << 64;
  program_integer(program, "last_offset", (int64_t)(width - 1));
  program_integer(program, "whole", (int64_t)((Wide)bins->count / width));
  program_integer(program, "fraction_high", (int64_t)(rest / width + is_narrow));
  program_integer(program, "fraction_low", (int64_t)((rest % width << 64) / width + 1));
}

void even_bins_declare(Program *program, const EvenBins *bins, Scalar item) {
  bool is_narrow =
      !scalar_is_float(item) && (fits(bins, item, SCALAR_I32) || fits(bins, item, SCALAR_U32));
  program_constant(program, "IS_NARROW", is_narrow);
  program_constant(program, "IS_UNIT", bins->max - bins->min == bins->count);
  if (scalar_is_float(item)) {
    declare_floats(program, bins);
    return;
  }
  program_integer(program, "min", (int64_t)bins->min);
  declare_ratio(program, bins, is_narrow);
}

/* CUB holds max and the width in the levels' type, and multiplies an offset by the number of bins
 * in 64 bits. */
Error *even_bins_declare_for_cub(Program *program, const EvenBins *bins) {
  if (scalar_is_float(bins->item)) {
    program_type(program, "level", type_of(scalar_traits(bins->item)->computes_as));
    declare_floats(program, bins);
    return NULL;
  }
  Bound width = bins->max - bins->min, largest = width > bins->max ? width : bins->max;
  Scalar level = bins->item == SCALAR_U32 ? SCALAR_U32 : SCALAR_I32;
  if (!fits(bins, bins->item, level) || largest > scalar_max(level))
    level = scalar_exceeds_int64(bins->item) ? SCALAR_U64 : SCALAR_I64;
  program_type(program, "level", type_of(level));
  program_integer(program, "min", (int64_t)bins->min);
  program_integer(program, "max", (int64_t)bins->max);
  if (largest <= (uint64_t)scalar_max(level) && width * bins->count <= UINT64_MAX) return NULL;
  return error_of_kind(ERROR_UNSUPPORTED, "CUB needs max, and (max - min) * bins, to fit 64 bits");
}
