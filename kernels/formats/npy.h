/* The header of NumPy's .npy files: a magic string, a version, a length, and then a Python dict
 * that describes the items which follow. */
#pragma once

#include "kernels/formats/source.h"
#include "kernels/formats/stored_array.h"
#include "kernels/support/text.h"

/* Whether a file with these first bytes starts with NumPy's magic string. */
bool npy_has_signature(const char *start, int64_t size);

/* Reads from the magic string up to the first item, and checks that all the items follow. */
Error *npy_read_header(Source *source, StoredArray *array);

/* Whether NumPy has the type of each field. */
bool npy_has_type(Type type);

/* Appends the header of a one-dimensional array, byte for byte as NumPy writes it. NumPy must have
 * the type. */
void npy_write_header(Text *text, Type type, int64_t length);
