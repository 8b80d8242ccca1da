#include "kernels/formats/source.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

static Error *system_error(void) { return error_new("%s", strerror(errno)); }

/* Checks the kind of file first, since opening a pipe would wait for a writer. */
Error *source_open(Source *source, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) return system_error();
  if (S_ISDIR(status.st_mode)) return error_new("it is a folder");
  if (!S_ISREG(status.st_mode)) return error_new("it is a pipe or a device, whose size is unknown");
  source->file = fopen(path, "rbe");
  if (!source->file || fstat(fileno(source->file), &status) != 0) return system_error();
  source->size = status.st_size;
  return NULL;
}

Error *source_archive_error(zip_error_t *cause) {
  const char *text = zip_error_strerror(cause);
  switch (zip_error_code_zip(cause)) {
  case ZIP_ER_MEMORY: return error_no_host_memory();
  case ZIP_ER_NOZIP: return error_new("it is truncated or damaged: it has no ZIP directory");
  case ZIP_ER_NOPASSWD: return error_new("it is encrypted");
  case ZIP_ER_CRC: return error_new("it is damaged: its bytes do not match its CRC");
  case ZIP_ER_COMPNOTSUPP:
  case ZIP_ER_ENCRNOTSUPP:
  case ZIP_ER_MULTIDISK:
  case ZIP_ER_OPEN:
  case ZIP_ER_READ: return error_new("%s", text);
  default: return error_new("it is damaged: %s", text);
  }
}

Error *source_open_member(Source *source) {
  if (source->member) zip_fclose(source->member);
  source->member = zip_fopen_index(source->archive, (zip_uint64_t)source->member_index, 0);
  source->position = 0;
  return source->member ? NULL : source_archive_error(zip_get_error(source->archive));
}

Error *source_seek(Source *source, int64_t position) {
  source->position = position;
  return fseeko(source->file, position, SEEK_SET) == 0 ? NULL : system_error();
}

/* libzip compares the CRC only when a read finds the member's end, so the last read goes on for one
 * more byte. */
static Error *read_member(Source *source, void *bytes, int64_t count) {
  char next = 0;
  int64_t got = zip_fread(source->member, bytes, (zip_uint64_t)count);
  bool is_at_end = got >= 0 && (got < count || source_left(source) == 0);
  int64_t extra = is_at_end ? zip_fread(source->member, &next, 1) : 0;
  if (got < 0 || extra < 0) return source_archive_error(zip_file_get_error(source->member));
  if (got == count && extra == 0) return NULL;
  return error_new("it is damaged: it is %s than the %lld bytes that the ZIP directory gives",
                   got < count ? "shorter" : "longer", (long long)source->size);
}

Error *source_read(Source *source, void *bytes, int64_t count) {
  source->position += count;
  if (source->member) return read_member(source, bytes, count);
  if (fread(bytes, 1, (size_t)count, source->file) == (size_t)count) return NULL;
  return ferror(source->file) ? system_error() : error_new("it was truncated while being read");
}

void source_close(Source *source) {
  if (source->member) zip_fclose(source->member);
  if (source->archive) zip_discard(source->archive);
  if (source->file) (void)fclose(source->file);
  *source = (Source){0};
}
