#include "kernels/formats/array_file.h"

#include "kernels/formats/npy.h"
#include "kernels/formats/text_file.h"
#include "kernels/support/integers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { CHUNK_BYTES = 4 << 20 };

#define ZIP_MAGIC "PK\3\4"

static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

bool array_file_has_text_name(const char *path) {
  return has_extension(path, ".csv") || has_extension(path, ".tsv") ||
         has_extension(path, ".txt") || has_extension(path, ".json");
}

static Error *allocate_chunk(ArrayFile *file) {
  int64_t widest = max_of(file->layout.size, type_size(file->layout.type));
  file->chunk_length = max_of(min_of(file->length, CHUNK_BYTES / widest), 1);
  size_t bytes = (size_t)(file->chunk_length * widest);
  bool is_plain = layout_is_plain(&file->layout);
  file->chunk = malloc(bytes);
  file->file_chunk = is_plain ? NULL : malloc(bytes);
  return file->chunk && (is_plain || file->file_chunk) ? NULL : error_no_host_memory();
}

static Error *add_file_name(const ArrayFile *file, Error *cause) {
  if (!cause) return NULL;
  Error *error = error_new("cannot read %s: %s", file->path, cause->message);
  error_free(cause);
  return error;
}

static Error *system_error(void) { return error_new("%s", strerror(errno)); }

/* Checks the kind of file first, since opening a pipe would wait for a writer. */
static Error *open_source(ArrayFile *file, int64_t *size) {
  struct stat status;
  if (stat(file->path, &status) != 0) return system_error();
  if (S_ISDIR(status.st_mode)) return error_new("it is a folder");
  if (!S_ISREG(status.st_mode)) return error_new("it is a pipe or a device, whose size is unknown");
  file->source = fopen(file->path, "rbe");
  if (!file->source || fstat(fileno(file->source), &status) != 0) return system_error();
  *size = status.st_size;
  return NULL;
}

static Error *describe_npy(ArrayFile *file, int64_t size) {
  TRY(npy_read_header(file->source, &file->layout, &file->length));
  int64_t present = (size - ftello(file->source)) / file->layout.size;
  if (present >= file->length) return NULL;
  return error_new("it is truncated: its header promises %lld items, and it holds %lld",
                   (long long)file->length, (long long)present);
}

static Error *text_error(void) {
  return error_new("it is text, not an .npy file or raw items; parse it in Lua and give the list "
                   "to gpu.buffer, or take its bytes with {type = \"u8\"}");
}

/* Raw items may look like text by chance, so a file is refused only if its name says text too. */
static Error *describe_raw(ArrayFile *file, int64_t size, Type type) {
  if (type_size(type) > 1 && array_file_has_text_name(file->path) && file_is_text(file->source))
    return text_error();
  file->layout = layout_of(type);
  file->length = size / file->layout.size;
  if (size % file->layout.size != 0)
    return error_new("its %lld bytes are no whole number of %s items, which have %d each",
                     (long long)size, type_name(type).text, file->layout.size);
  return fseeko(file->source, 0, SEEK_SET) == 0 ? NULL : system_error();
}

static Error *no_type_error(ArrayFile *file) {
  bool is_text = file_is_text(file->source);
  if (is_text && array_file_has_text_name(file->path)) return text_error();
  return error_new("it is no .npy file, and raw items need a type, as in {type = \"%s\"}%s",
                   is_text ? "u8" : "i32",
                   is_text ? "; it looks like text, which is not parsed" : "");
}

/* Finds the file's layout and length. Raw items may start like a ZIP archive by chance, so a file
 * is not refused for that alone. */
static Error *describe(ArrayFile *file, int64_t size, const Type *raw_type) {
  char start[NPY_MAGIC_SIZE] = "";
  size_t got = fread(start, 1, sizeof start, file->source);
  if (ferror(file->source)) return system_error();
  if (memcmp(start, NPY_MAGIC, sizeof start) == 0) return describe_npy(file, size);
  bool named_npy = has_extension(file->path, ".npy"), named_npz = has_extension(file->path, ".npz");
  if (raw_type && !named_npy && !named_npz) return describe_raw(file, size, *raw_type);
  if (named_npz || memcmp(start, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0)
    return error_new("it is an .npz archive; unzip it, and load the .npy files in it");
  if (!named_npy) return no_type_error(file);
  if (memcmp(start, NPY_MAGIC, got) == 0) return error_new("it is truncated, at %zu bytes", got);
  return error_new("it is named .npy, but does not start with NumPy's magic string");
}

Error *array_file_open(ArrayFile *file, const char *path, const Type *raw_type) {
  int64_t size = 0;
  file->path = path;
  TRY(add_file_name(file, open_source(file, &size)));
  TRY(add_file_name(file, describe(file, size, raw_type)));
  return allocate_chunk(file);
}

Error *array_file_read(ArrayFile *file, int64_t count) {
  char *stored = file->file_chunk ? file->file_chunk : file->chunk;
  if (fread(stored, (size_t)file->layout.size, (size_t)count, file->source) != (size_t)count)
    return add_file_name(file, ferror(file->source)
                                   ? system_error()
                                   : error_new("it was truncated while being read"));
  if (file->file_chunk) layout_unpack(&file->layout, file->file_chunk, file->chunk, count);
  return NULL;
}

static Error *write_npy_header(ArrayFile *file) {
  Text header = {0};
  npy_write_header(&header, file->layout.type, file->length);
  Error *error = text_status(&header);
  if (!error) error = atomic_file_write(&file->destination, header.data, header.length);
  text_free(&header);
  return error;
}

Error *array_file_create(ArrayFile *file, const char *path, Type type, int64_t length) {
  if (has_extension(path, ".npz"))
    return error_new("cannot write %s: .npz archives are unsupported; name it .npy", path);
  bool is_npy = has_extension(path, ".npy");
  if (is_npy) TRY(npy_check_type(type));
  file->path = path;
  file->layout = layout_of(type);
  file->length = length;
  TRY(allocate_chunk(file));
  TRY(atomic_file_open(&file->destination, path));
  TRY(atomic_file_check_space(&file->destination, (double)length * file->layout.size));
  return is_npy ? write_npy_header(file) : NULL;
}

/* Zeroes the padding, since in device memory it holds stale bytes that must not reach the file. */
Error *array_file_write(ArrayFile *file, int64_t count) {
  if (file->file_chunk) layout_unpack(&file->layout, file->chunk, file->file_chunk, count);
  return atomic_file_write(&file->destination, file->file_chunk ? file->file_chunk : file->chunk,
                           (size_t)(count * file->layout.size));
}

Error *array_file_commit(ArrayFile *file) { return atomic_file_commit(&file->destination); }

void array_file_close(ArrayFile *file) {
  if (file->source) (void)fclose(file->source);
  atomic_file_close(&file->destination);
  free(file->chunk);
  free(file->file_chunk);
  *file = (ArrayFile){0};
}
