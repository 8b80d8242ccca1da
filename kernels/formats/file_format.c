#include "kernels/formats/file_format.h"

#include "kernels/formats/npy.h"
#include "kernels/formats/npz.h"
#include "kernels/formats/safetensors.h"
#include "kernels/formats/text_file.h"
#include "kernels/support/integers.h"

#include <strings.h>

enum { START_SIZE = 64 };

static const struct {
  const char *ending, *signature;
  bool (*has_signature)(const char *start, int64_t size);
} formats[] = {
    [FORMAT_NPY] = {".npy", "NumPy's magic string", npy_has_signature},
    [FORMAT_NPZ] = {".npz", "a ZIP signature", npz_has_signature},
    [FORMAT_SAFETENSORS] = {".safetensors", "a size and a JSON header", safetensors_has_signature},
};

static bool has_ending(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, ending) == 0;
}

FileFormat format_of_name(const char *path) {
  for (int format = FORMAT_NPY; format < COUNT_OF(formats); format++)
    if (has_ending(path, formats[format].ending)) return (FileFormat)format;
  return FORMAT_RAW;
}

const char *format_ending(FileFormat format) { return formats[format].ending; }

bool format_is_text_name(const char *path) {
  return has_ending(path, ".csv") || has_ending(path, ".tsv") || has_ending(path, ".txt") ||
         has_ending(path, ".json");
}

static FileFormat format_of_start(const char *start, int64_t size) {
  for (int format = FORMAT_NPY; format < COUNT_OF(formats); format++)
    if (formats[format].has_signature(start, size)) return (FileFormat)format;
  return FORMAT_RAW;
}

static Error *signature_error(Source *source, FileFormat named) {
  enum { MIN_FILE_SIZE = 10 }; /* No file of any of the formats is smaller. */
  if (source->size < MIN_FILE_SIZE)
    return error_new("it is truncated, at %lld bytes", (long long)source->size);
  return error_new("it is named %s, but does not start with %s; %s", formats[named].ending,
                   formats[named].signature,
                   file_is_text(source->file)
                       ? "it is text, as a Git LFS pointer or a failed download is"
                       : "it is damaged, or holds raw items, which take a type and no name");
}

/* Raw items may be text or nothing by chance, so such a file is refused only if its name speaks
 * against raw items too. gpush has saved raw items as .safetensors, but never as .npy or .npz. */
static Error *check_raw(Source *source, const char *path, const Type *type) {
  FileFormat named = format_of_name(path);
  if (named != FORMAT_RAW && !type) return signature_error(source, named);
  if ((named == FORMAT_NPY || named == FORMAT_NPZ) &&
      (source->size == 0 || file_is_text(source->file)))
    return signature_error(source, named);
  if (format_is_text_name(path) && (!type || type_size(*type) > 1) && file_is_text(source->file))
    return error_new("it is text, not an array file or raw items; parse it in Lua and give the "
                     "list to gpu.buffer, or take its bytes with {type = \"u8\"}");
  if (type) return NULL;
  bool is_text = file_is_text(source->file);
  return error_new("it is no .npy, .npz or .safetensors file, and raw items need a type, as in "
                   "{type = \"%s\"}%s",
                   is_text ? "u8" : "i32",
                   is_text ? "; it looks like text, which is not parsed" : "");
}

/* The signatures of .npz and .safetensors are weak, and any ZIP archive's bytes may be wanted. So
 * a file that is given a type and no array's name is raw, unless its own name says otherwise. */
Error *format_detect(Source *source, const char *path, const Type *raw_type, bool has_name,
                     FileFormat *format) {
  char start[START_SIZE];
  int64_t size = min_of(source->size, START_SIZE);
  TRY(source_read(source, start, size));
  FileFormat named = format_of_name(path);
  *format = format_of_start(start, size);
  if (has_name && *format == FORMAT_RAW && named != FORMAT_RAW)
    return signature_error(source, named);
  if (has_name && !format_has_names(*format))
    return error_new("it is no .npz or .safetensors file, so its array has no name");
  if (format_has_names(*format) && raw_type && !has_name && named != *format && named != FORMAT_NPY)
    *format = FORMAT_RAW;
  if (*format == FORMAT_RAW) TRY(check_raw(source, path, raw_type));
  return source_seek(source, 0);
}
