/* Tells the format of an array file from its name and its first bytes. */
#pragma once

#include "kernels/expr/type.h"
#include "kernels/formats/source.h"

typedef enum FileFormat { FORMAT_RAW, FORMAT_NPY, FORMAT_NPZ, FORMAT_SAFETENSORS } FileFormat;

/* The format that the name's ending stands for, in any letter case. */
FileFormat format_of_name(const char *path);

/* Such as ".npy". Not for FORMAT_RAW. */
const char *format_ending(FileFormat format);

/* Whether the format's arrays have names. */
static inline bool format_has_names(FileFormat format) {
  return format == FORMAT_NPZ || format == FORMAT_SAFETENSORS;
}

/* Whether the name ends as a text file's does, such as in ".csv". */
bool format_is_text_name(const char *path);

/* Finds the format in which to read a file, and leaves `source` at its start. `raw_type` is the
 * type of raw items, or NULL if none was given. `has_name` says that an array's name was given. */
Error *format_detect(Source *source, const char *path, const Type *raw_type, bool has_name,
                     FileFormat *format);
