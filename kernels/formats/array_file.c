#include "kernels/formats/array_file.h"

#include "kernels/formats/npy.h"
#include "kernels/formats/npz.h"
#include "kernels/formats/safetensors.h"
#include "kernels/support/integers.h"

#include <stdlib.h>

enum { CHUNK_BYTES = 4 << 20 };

/* NumPy's name for an array that was given none. */
#define DEFAULT_NAME "arr_0"

static Error *allocate_chunk(ArrayFile *file) {
  const StoredArray *array = &file->array;
  int64_t widest = max_of(array->layout.size, type_size(array->layout.type));
  if (array->is_fortran) widest = max_of(widest, sizeof *file->positions);
  file->chunk_length = max_of(min_of(array->shape.length, CHUNK_BYTES / widest), 1);
  size_t bytes = (size_t)(file->chunk_length * widest);
  bool is_plain = layout_is_plain(&array->layout);
  file->chunk = malloc(bytes);
  file->file_chunk = is_plain ? NULL : malloc(bytes);
  file->positions = array->is_fortran ? malloc(bytes) : NULL;
  return file->chunk && (is_plain || file->file_chunk) && (!array->is_fortran || file->positions)
             ? NULL
             : error_no_host_memory();
}

static Error *add_file_name(const ArrayFile *file, const char *action, Error *cause) {
  if (!cause) return NULL;
  Error *error = *file->chosen.text
                     ? error_new("cannot %s the array '%s' of %s: %s", action, file->chosen.text,
                                 file->path, cause->message)
                     : error_new("cannot %s %s: %s", action, file->path, cause->message);
  error_free(cause);
  return error;
}

static Error *describe_raw(ArrayFile *file, Type type) {
  int64_t size = file->source.size;
  file->array = (StoredArray){.layout = layout_of(type), .shape.length = size / type_size(type)};
  if (size % type_size(type) == 0) return NULL;
  return error_new("its %lld bytes are no whole number of %s items, which have %d each",
                   (long long)size, type_name(type).text, type_size(type));
}

static Error *describe(ArrayFile *file, const Type *raw_type) {
  Source *source = &file->source;
  TRY(source_open(source, file->path));
  TRY(format_detect(source, file->path, raw_type, file->name != NULL, &file->format));
  switch (file->format) {
  case FORMAT_RAW: return describe_raw(file, *raw_type);
  case FORMAT_NPY: return npy_read_header(source, &file->array);
  case FORMAT_NPZ: return npz_open(source, file->path, file->name, &file->chosen, &file->array);
  default: return safetensors_open(source, file->name, &file->chosen, &file->array);
  }
}

Error *array_file_open(ArrayFile *file, const char *path, const char *name, const Type *raw_type) {
  file->path = path;
  file->name = name;
  TRY(add_file_name(file, "read", describe(file, raw_type)));
  return allocate_chunk(file);
}

Error *array_file_verify(ArrayFile *file) {
  if (file->format != FORMAT_NPZ) return NULL;
  int64_t chunk_size = file->chunk_length * file->array.layout.size;
  return add_file_name(file, "read", npz_verify(&file->source, file->chunk, chunk_size));
}

Error *array_file_read(ArrayFile *file, int64_t first, int64_t count) {
  const Layout *layout = &file->array.layout;
  char *stored = file->file_chunk ? file->file_chunk : file->chunk;
  TRY(add_file_name(file, "read", source_read(&file->source, stored, count * layout->size)));
  if (file->file_chunk) layout_unpack(layout, file->file_chunk, file->chunk, count);
  if (file->positions) shape_c_positions(&file->array.shape, first, count, file->positions);
  return NULL;
}

static Error *check_type(FileFormat format, Type type) {
  bool in_npy = npy_has_type(type), in_safetensors = safetensors_dtype(type) != NULL;
  if (format == FORMAT_RAW || (format == FORMAT_SAFETENSORS ? in_safetensors : in_npy)) return NULL;
  return error_new("%s files have no type for %s; %s, or save them raw", format_ending(format),
                   type_name(type).text,
                   in_npy           ? "save the items as .npy or .npz"
                   : in_safetensors ? "save the items as .safetensors, convert them"
                                    : "convert the items");
}

static Error *check_name(FileFormat format, const char *name) {
  if (!format_has_names(format))
    return error_new("only the arrays of .npz and .safetensors files have names");
  return array_name_check(name);
}

static Error *make_header(const ArrayFile *file, Text *header) {
  Type type = file->array.layout.type;
  int64_t length = file->array.shape.length;
  if (length > INT64_MAX / type_size(type))
    return error_new("%lld items are more than any file holds", (long long)length);
  if (file->name) TRY(check_name(file->format, file->name));
  TRY(check_type(file->format, type));
  if (file->format == FORMAT_SAFETENSORS)
    TRY(safetensors_write_header(header, file->name ? file->name : DEFAULT_NAME, type, length));
  else if (file->format != FORMAT_RAW)
    npy_write_header(header, type, length);
  return text_status(header);
}

/* An .npz file is first written as .npy and then packed, so the disk holds its items twice. */
static Error *open_destination(ArrayFile *file, const Text *header) {
  bool is_npz = file->format == FORMAT_NPZ;
  double bytes = (double)file->array.shape.length * file->array.layout.size;
  TRY(atomic_file_open(&file->destination, file->path));
  if (is_npz && !file->destination.temporary.text[0])
    return error_new("cannot write %s: an .npz archive needs a file, not a pipe or a device",
                     file->path);
  TRY(atomic_file_check_space(&file->destination, is_npz ? 2 * bytes : bytes));
  return atomic_file_write(&file->destination, text_string(header), header->length);
}

Error *array_file_create(ArrayFile *file, const char *path, const char *name, Type type,
                         int64_t length) {
  file->path = path;
  file->name = name;
  file->format = format_of_name(path);
  file->array = (StoredArray){.layout = layout_of(type), .shape.length = length};
  Text header = {0};
  Error *error = add_file_name(file, "write", make_header(file, &header));
  if (!error) error = open_destination(file, &header);
  text_free(&header);
  return error ? error : allocate_chunk(file);
}

/* Zeroes the padding, since in device memory it holds stale bytes that must not reach the file. */
Error *array_file_write(ArrayFile *file, int64_t count) {
  if (file->file_chunk) layout_unpack(&file->array.layout, file->chunk, file->file_chunk, count);
  return atomic_file_write(&file->destination, file->file_chunk ? file->file_chunk : file->chunk,
                           (size_t)(count * file->array.layout.size));
}

Error *array_file_commit(ArrayFile *file) {
  if (file->format == FORMAT_NPZ)
    TRY(npz_pack(&file->destination, file->name ? file->name : DEFAULT_NAME));
  return atomic_file_commit(&file->destination);
}

void array_file_close(ArrayFile *file) {
  source_close(&file->source);
  atomic_file_close(&file->destination);
  free(file->chunk);
  free(file->file_chunk);
  free(file->positions);
  *file = (ArrayFile){0};
}
