/* Tells text files from raw items, so that digits are not read as if they were numbers' bytes. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Whether the file is text: ASCII, UTF-8, UTF-16 with a byte order mark, or lines in an 8-bit code
 * page. Reads from the start to the first byte that rules text out. An empty file is not text. */
bool file_is_text(FILE *file);
