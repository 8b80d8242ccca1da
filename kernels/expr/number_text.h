/* Floats as text, with a decimal point whatever the host's locale says. */
#pragma once

typedef struct NumberText {
  char text[40];
} NumberText;

/* As "%.*g" does it, and as Lua does with ".0" after what would look like an integer. */
NumberText number_text(double value, int digits);
