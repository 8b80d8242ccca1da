/* The whole source of a program, as one text. */
#pragma once

#include "kernels/expr/program.h"

/* Writes the program with each of gpush's own files in the place of its first #include, so that
 * every compiler takes it as it is, and its digest covers all of it. */
Error *source_assemble(const Program *program, Text *source);

/* Appends `text`, with the embedded files that it includes put in their places. */
void source_expand(const char *text, Text *source);
