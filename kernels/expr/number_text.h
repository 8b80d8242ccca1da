/* Floats as text, with a decimal point whatever the host's locale says. */
#pragma once

typedef struct NumberText {
  char text[40];
} NumberText;

/* Formats as "%.*g" does. Like Lua, it adds ".0" to what would look like an integer. */
NumberText number_text(double value, int digits);
