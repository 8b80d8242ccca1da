#include "kernels/expr/number_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Replaces the locale's decimal mark, which may have several bytes, none of them a digit. */
NumberText number_text(double value, int digits) {
  NumberText number;
  (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
  char *mark = number.text + strspn(number.text, "-0123456789");
  if (!isfinite(value) || *mark == 'e') return number;
  const char *fraction = *mark ? mark + strcspn(mark, "0123456789") : "0";
  memmove(mark + 1, fraction, strlen(fraction) + 1);
  *mark = '.';
  return number;
}
