/* The header of .safetensors files: its size in 8 bytes, and then a JSON object that gives each
 * array's dtype, shape and range of the bytes that follow. Items are little-endian, in C order. */
#pragma once

#include "kernels/formats/array_names.h"
#include "kernels/formats/source.h"
#include "kernels/formats/stored_array.h"

/* Whether a file with these first bytes starts as a .safetensors file does. The format has no magic
 * string, so the more bytes are given, the fewer raw files pass. */
bool safetensors_has_signature(const char *start, int64_t size);

/* Finds the array `name`, or the only one if that is NULL, and leaves `source` at its first item.
 * `chosen` is set once an array is found. */
Error *safetensors_open(Source *source, const char *name, ShownName *chosen, StoredArray *array);

/* The format's name for a type, or NULL if it has none. */
const char *safetensors_dtype(Type type);

/* Appends the header of a file with one one-dimensional array, byte for byte as the safetensors
 * library writes it. The type must have a dtype. */
Error *safetensors_write_header(Text *text, const char *name, Type type, int64_t length);
