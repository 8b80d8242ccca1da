#include "kernels/formats/npz.h"

#include "kernels/formats/npy.h"
#include "kernels/support/integers.h"

#define ENDING ".npy"

/* Deflate spends at least two bits on a run of 258 bytes. */
enum { MAX_DEFLATE_RATIO = 1032 };

/* The second signature is that of an empty archive. */
bool npz_has_signature(const char *start, int64_t size) {
  return size >= 4 && (memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "PK\5\6", 4) == 0);
}

/* The length of a member's name without ".npy", or -1 if the member is no array. The members that
 * macOS adds under __MACOSX hold the attributes of files. */
static int array_name_length(const char *member) {
  if (!member || text_starts_with(member, "__MACOSX/")) return -1;
  const char *dot = strrchr(member, '.');
  return dot && strcmp(dot, ENDING) == 0 ? (int)(dot - member) : -1;
}

static void list_arrays(zip_t *archive, Text *names) {
  for (int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
    const char *member = zip_get_name(archive, (zip_uint64_t)i, 0);
    int length = array_name_length(member);
    if (length >= 0) text_format(names, "%.*s%c", length, member, '\0');
  }
}

/* Appending to an archive can repeat a name. NumPy then reads the last member of that name. */
static int64_t find_member(zip_t *archive, const char *name) {
  int64_t index = zip_get_num_entries(archive, 0);
  while (--index > 0) {
    const char *member = zip_get_name(archive, (zip_uint64_t)index, 0);
    if (array_name_length(member) == (int)strlen(name) && text_starts_with(member, name)) break;
  }
  return index;
}

static Error *choose_member(zip_t *archive, const char *name, ShownName *chosen, int64_t *index) {
  Text names = {0};
  list_arrays(archive, &names);
  Error *error = names.length == 0 && zip_get_num_entries(archive, 0) > 0
                     ? error_new("it is a ZIP archive, but no .npz file: no member is named *.npy")
                     : array_name_choose(&names, name, &name);
  if (!error) {
    *chosen = array_name_shown(name);
    *index = find_member(archive, name);
  }
  text_free(&names);
  return error;
}

static Error *check_sizes(const zip_stat_t *member, int64_t file_size) {
  zip_uint64_t max_size = member->comp_method == ZIP_CM_STORE ? member->comp_size
                          : member->comp_method == ZIP_CM_DEFLATE
                              ? member->comp_size * MAX_DEFLATE_RATIO
                              : INT64_MAX;
  if (member->comp_size <= (zip_uint64_t)file_size && member->size <= max_size) return NULL;
  return error_new("it is damaged: the ZIP directory claims %llu bytes from %llu in a file of %lld",
                   (unsigned long long)member->size, (unsigned long long)member->comp_size,
                   (long long)file_size);
}

static Error *open_archive(Source *source, const char *path) {
  int code = 0;
  source->archive = zip_open(path, ZIP_RDONLY, &code);
  if (source->archive) return NULL;
  zip_error_t cause;
  zip_error_init_with_code(&cause, code);
  Error *error = source_archive_error(&cause);
  zip_error_fini(&cause);
  return error;
}

/* Bytes after the items are refused. The CRC covers them, so they would all have to be inflated. */
Error *npz_open(Source *source, const char *path, const char *name, ShownName *chosen,
                StoredArray *array) {
  zip_stat_t member;
  TRY(open_archive(source, path));
  TRY(choose_member(source->archive, name, chosen, &source->member_index));
  if (zip_stat_index(source->archive, (zip_uint64_t)source->member_index, 0, &member) != 0)
    return source_archive_error(zip_get_error(source->archive));
  TRY(check_sizes(&member, source->size));
  source->size = (int64_t)member.size;
  TRY(source_open_member(source));
  TRY(npy_read_header(source, array));
  int64_t extra = source_left(source) - array->shape.length * array->layout.size;
  return extra == 0 ? NULL
                    : error_new("it is damaged: %lld bytes follow its items", (long long)extra);
}

static Error *skip(Source *source, int64_t count, char *scratch, int64_t scratch_size) {
  for (; count > 0; count -= scratch_size)
    TRY(source_read(source, scratch, min_of(count, scratch_size)));
  return NULL;
}

Error *npz_verify(Source *source, char *scratch, int64_t scratch_size) {
  int64_t header_size = source->position;
  TRY(skip(source, source_left(source), scratch, scratch_size));
  TRY(source_open_member(source));
  return skip(source, header_size, scratch, scratch_size);
}

/* Like numpy.savez, this does not compress, and gives the earliest date that ZIP has, so that equal
 * arrays make equal files. */
static bool add_member(zip_t *archive, const char *member, const char *path) {
  enum { FIRST_DATE = 1 << 5 | 1 };
  zip_source_t *bytes = zip_source_file(archive, path, 0, 0);
  if (bytes && zip_file_add(archive, member, bytes, ZIP_FL_ENC_UTF_8) == 0)
    return zip_set_file_compression(archive, 0, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(archive, 0, 0, FIRST_DATE, 0) == 0;
  zip_source_free(bytes);
  return false;
}

/* libzip writes the archive beside the temporary file, and renames it over that file. So the stream
 * is opened again, for the commit to sync the archive. */
Error *npz_pack(AtomicFile *file, const char *name) {
  const char *path = file->temporary.text, *target = file->target.text;
  Path member;
  TRY(path_format(&member, "%s" ENDING, name));
  zip_t *archive = fflush(file->file) == 0 ? zip_open(path, ZIP_TRUNCATE, NULL) : NULL;
  if (!archive) return file_error("write", target);
  if (!add_member(archive, member.text, path) || zip_close(archive) != 0) {
    Error *error = error_new("cannot write %s: %s", target, zip_strerror(archive));
    zip_discard(archive);
    return error;
  }
  file->file = freopen(path, "abe", file->file);
  return file->file ? NULL : file_error("write", target);
}
