/* The header of NumPy's .npy files: a magic string, a version, a length, and then a Python dict
 * that describes the items which follow. */
#pragma once

#include "kernels/formats/layout.h"
#include "kernels/support/text.h"

#include <stdio.h>

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = sizeof NPY_MAGIC - 1 };

/* Reads from just after the magic string up to the first item. `length` receives the number of
 * items over all dimensions. An error's message does not name the file. */
Error *npy_read_header(FILE *file, Layout *layout, int64_t *length);

/* Fails if NumPy lacks the type of a field. */
Error *npy_check_type(Type type);

/* Appends the header of a one-dimensional array, byte for byte as NumPy writes it. The type must
 * have passed npy_check_type. */
void npy_write_header(Text *text, Type type, int64_t length);
