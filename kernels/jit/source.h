/* Joins generated code and the embedded files that it includes into one source text. */
#pragma once

#include "kernels/expr/program.h"

/* Appends the program's whole source. Each of gpush's files replaces the first #include that names
 * it, so a compiler needs no include path, and the text's digest covers all of the code. */
Error *source_assemble(const Program *program, Text *source);

/* Appends `text`, with its #includes of embedded files expanded in the same way. */
void source_expand(const char *text, Text *source);
