#include "kernels/runtime/common_type.h"

/* A float with more digits than another may have less range, unless it is wider too. */
static bool holds(Scalar wide, Scalar narrow) {
  if (wide == narrow) return true;
  if (wide == SCALAR_BOOL || narrow == SCALAR_BOOL) return false;
  if (scalar_is_float(narrow))
    return scalar_is_float(wide) && scalar_size(wide) > scalar_size(narrow);
  bool loses_sign =
      scalar_traits(narrow)->class == GPUSH_SIGNED && scalar_traits(wide)->class == GPUSH_UNSIGNED;
  return !loses_sign && scalar_digits(wide) >= scalar_digits(narrow);
}

/* Returns SCALAR_COUNT if there is none. */
static Scalar common_scalar(Scalar a, Scalar b) {
  if (a == b) return a;
  bool has_float = scalar_is_float(a) || scalar_is_float(b);
  Scalar best = has_float && a != SCALAR_BOOL && b != SCALAR_BOOL ? SCALAR_F64 : SCALAR_COUNT;
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
    if (scalar_is_float(scalar) != has_float || !holds(scalar, a) || !holds(scalar, b)) continue;
    if (best == SCALAR_COUNT || scalar_size(scalar) < scalar_size(best)) best = scalar;
  }
  return best;
}

Error *common_type(Type a, Type b, Type *common) {
  *common = a;
  bool exists = a.count == b.count;
  for (int i = 0; exists && i < a.count; i++) {
    common->fields[i] = (uint8_t)common_scalar(a.fields[i], b.fields[i]);
    exists = common->fields[i] != SCALAR_COUNT;
  }
  if (exists) return NULL;
  return error_new("items of types %s and %s cannot be compared; convert one input with transform",
                   type_name(a).text, type_name(b).text);
}
