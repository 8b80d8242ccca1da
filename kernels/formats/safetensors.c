#include "kernels/formats/safetensors.h"

#include "kernels/support/integers.h"

#include <jansson.h>
#include <stdlib.h>

#define METADATA "__metadata__"

enum { PREFIX_SIZE = sizeof(uint64_t), MAX_HEADER_SIZE = 32 << 20, MAX_VALUES = 1 << 20 };

/* clang-format off */
#define DTYPE(ID) {#ID, {1, false, {SCALAR_##ID}}}
static const struct {
  const char *name;
  Type type;
} dtypes[] = {
    DTYPE(BOOL),
    DTYPE(I8),  DTYPE(I16),  DTYPE(I32), DTYPE(I64),
    DTYPE(U8),  DTYPE(U16),  DTYPE(U32), DTYPE(U64),
    DTYPE(F16), DTYPE(BF16), DTYPE(F32), DTYPE(F64),
    {"C64", {2, true, {SCALAR_F32, SCALAR_F32}}},
};
/* clang-format on */

const char *safetensors_dtype(Type type) {
  for (int i = 0; i < COUNT_OF(dtypes); i++)
    if (type_equal(dtypes[i].type, type)) return dtypes[i].name;
  return NULL;
}

/* The header is JSON text that opens with a name or is empty. Its size may be far too large, which
 * is reported later, but the size's bytes must not be text too. */
bool safetensors_has_signature(const char *start, int64_t size) {
  uint64_t header_size = 0;
  if (size < PREFIX_SIZE + 2) return false;
  memcpy(&header_size, start, PREFIX_SIZE);
  const char *header = start + PREFIX_SIZE;
  if (header_size < 2 || !(memchr(start, 0, PREFIX_SIZE) || memchr(start, 0xff, PREFIX_SIZE)))
    return false;
  for (int64_t i = 0; i < size - PREFIX_SIZE && (uint64_t)i < header_size; i++)
    if ((unsigned char)header[i] < ' ' && (!header[i] || !strchr("\t\r\n", header[i])))
      return false;
  return header[0] == '{' && strchr("\"} \t\r\n", header[1]);
}

/* Jansson takes up to 250 bytes for a value, so the values are counted before they are parsed.
 * Commas and brackets within strings count too. */
static Error *parse_header(const char *text, int64_t size, json_t **header) {
  int64_t values = 0;
  for (int64_t i = 0; i < size; i++) values += text[i] == ',' || text[i] == '[' || text[i] == '{';
  if (values > MAX_VALUES) return error_new("its header has more than %d values", MAX_VALUES);
  json_error_t error = {0};
  *header = json_loadb(text, (size_t)size, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
  if (*header) return NULL;
  /* After most failed allocations, Jansson sets no error code. */
  if (json_error_code(&error) == json_error_unknown) return error_no_host_memory();
  return error_new("its header is malformed at character %d: %s", error.position,
                   array_name_shown(error.text).text);
}

static Error *read_header(Source *source, json_t **header) {
  int64_t size = 0;
  TRY(source_read(source, &size, PREFIX_SIZE));
  if ((uint64_t)size > MAX_HEADER_SIZE)
    return error_new("its header claims %llu bytes, and may have %d MiB", (unsigned long long)size,
                     MAX_HEADER_SIZE >> 20);
  if (size > source_left(source))
    return error_new("it is truncated within its header of %lld bytes", (long long)size);
  char *text = malloc((size_t)size + 1);
  if (!text) return error_no_host_memory();
  Error *error = source_read(source, text, size);
  if (!error) error = parse_header(text, size, header);
  free(text);
  return error;
}

typedef struct Entry {
  const char *dtype;
  json_t *shape;
  json_int_t begin, end;
} Entry;

static bool unpack_entry(json_t *value, Entry *entry) {
  return json_unpack(value, "{s:s, s:o, s:[II!]}", "dtype", &entry->dtype, "shape", &entry->shape,
                     "data_offsets", &entry->begin, &entry->end) == 0 &&
         json_is_array(entry->shape) && 0 <= entry->begin && entry->begin <= entry->end;
}

/* Lists the arrays, whose sizes must add up to the `data_size` bytes after the header. With no
 * checksum in the format, that is the only sign of lost or inserted bytes. */
static Error *list_arrays(json_t *header, int64_t data_size, Text *names) {
  int64_t end = 0, total = 0;
  for (void *at = json_object_iter(header); at; at = json_object_iter_next(header, at)) {
    const char *name = json_object_iter_key(at);
    Entry entry;
    if (!unpack_entry(json_object_iter_value(at), &entry))
      return error_new("its header is malformed: '%s' needs a dtype, a shape and two ascending "
                       "data_offsets",
                       array_name_shown(name).text);
    end = max_of(end, entry.end);
    if (__builtin_add_overflow(total, entry.end - entry.begin, &total)) total = INT64_MAX;
    text_add_item(names, name);
  }
  if (end > data_size)
    return error_new("it is truncated: its header promises %lld bytes of items, and it holds %lld",
                     (long long)end, (long long)data_size);
  if (total == data_size) return NULL;
  return error_new("it is damaged: its arrays have %lld bytes in all, but %lld follow its header",
                   (long long)total, (long long)data_size);
}

static Error *check_apart(json_t *header, const char *name, const Entry *entry) {
  for (void *at = json_object_iter(header); at; at = json_object_iter_next(header, at)) {
    const char *other_name = json_object_iter_key(at);
    Entry other;
    if (unpack_entry(json_object_iter_value(at), &other) && strcmp(name, other_name) != 0 &&
        max_of(entry->begin, other.begin) < min_of(entry->end, other.end))
      return error_new("it is damaged: it overlaps '%s'", array_name_shown(other_name).text);
  }
  return NULL;
}

static Error *describe_entry(const Entry *entry, StoredArray *array) {
  int row = 0;
  while (row < COUNT_OF(dtypes) && strcmp(dtypes[row].name, entry->dtype) != 0) row++;
  if (row == COUNT_OF(dtypes))
    return error_new("its dtype '%s' is unsupported; convert it to a float of 16 bits or more, an "
                     "integer or bool",
                     array_name_shown(entry->dtype).text);
  *array = (StoredArray){.layout = layout_of(dtypes[row].type), .shape = SHAPE_OF_SCALAR};
  for (size_t axis = 0; axis < json_array_size(entry->shape); axis++) {
    json_t *extent = json_array_get(entry->shape, axis);
    if (!json_is_integer(extent) || json_integer_value(extent) < 0)
      return error_new("its shape is not a list of lengths");
    shape_add_axis(&array->shape, json_integer_value(extent));
  }
  int64_t bytes = entry->end - entry->begin, size = array->layout.size;
  if (bytes % size == 0 && bytes / size == array->shape.length) return NULL;
  return error_new("it is damaged: its shape of %s items does not match its %lld bytes",
                   entry->dtype, (long long)bytes);
}

static Error *open_array(Source *source, json_t *header, const char *name, StoredArray *array) {
  Entry entry = {.dtype = ""};
  (void)unpack_entry(json_object_get(header, name), &entry);
  TRY(check_apart(header, name, &entry));
  TRY(describe_entry(&entry, array));
  return source_seek(source, source->position + entry.begin);
}

Error *safetensors_open(Source *source, const char *name, ShownName *chosen, StoredArray *array) {
  json_t *header = NULL;
  TRY(read_header(source, &header));
  json_object_del(header, METADATA);
  Text names = {0};
  Error *error = list_arrays(header, source_left(source), &names);
  if (!error) error = array_name_choose(&names, name, &name);
  if (!error) {
    *chosen = array_name_shown(name);
    error = open_array(source, header, name, array);
  }
  text_free(&names);
  json_decref(header);
  return error;
}

static int append_json(const char *bytes, size_t size, void *text) {
  text_append(text, bytes, size);
  return 0;
}

/* Spaces pad the header, so that the items start at a multiple of 8 bytes. */
Error *safetensors_write_header(Text *text, const char *name, Type type, int64_t length) {
  if (strcmp(name, METADATA) == 0) return error_new("the name " METADATA " is reserved");
  json_t *header = json_pack("{s:{s:s, s:[I], s:[II]}}", name, "dtype", safetensors_dtype(type),
                             "shape", (json_int_t)length, "data_offsets", (json_int_t)0,
                             (json_int_t)length * type_size(type));
  Text json = {.failed = !header};
  json.failed |= json_dump_callback(header, append_json, &json, JSON_COMPACT) != 0;
  json_decref(header);
  text_format(&json, "%*s", (int)(-json.length % PREFIX_SIZE), "");
  text_append(text, &(uint64_t){json.length}, PREFIX_SIZE);
  text_join(text, &json);
  text_free(&json);
  return NULL;
}
