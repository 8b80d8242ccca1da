#include "kernels/formats/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_SIZE = sizeof MAGIC - 1 };
enum { MAX_HEADER_SIZE = 1 << 20, MAX_ITEM_SIZE = 1 << 20, MAX_NESTING = 16, MAX_STRING = 31 };

typedef struct Parser {
  const char *start, *at;
  int nesting;
  Layout layout;
} Parser;

/* A string of the header, cut to MAX_STRING. Only field names can be longer, and they are
 * dropped. */
typedef struct String {
  char text[MAX_STRING + 1];
} String;

static Error *malformed(const Parser *parser, const char *expected) {
  return error_new("its .npy header is malformed: expected %s at character %d", expected,
                   (int)(parser->at - parser->start) + 1);
}

static char peek(Parser *parser) {
  parser->at += strspn(parser->at, " \t\r\n");
  return *parser->at;
}

static bool take(Parser *parser, const char *token) {
  if (!peek(parser) || strncmp(parser->at, token, strlen(token)) != 0) return false;
  parser->at += strlen(token);
  return true;
}

static Error *expect(Parser *parser, const char *token) {
  return take(parser, token) ? NULL : malformed(parser, token);
}

/* Python allows a comma after the last entry too. */
static Error *end_entry(Parser *parser, char closer) {
  return take(parser, ",") || peek(parser) == closer ? NULL : malformed(parser, "a comma");
}

/* Bytes that are not printable ASCII become '?', since the string may be quoted in an error. */
static Error *parse_string(Parser *parser, String *string) {
  *string = (String){""};
  char quote = peek(parser);
  if (quote != '\'' && quote != '"') return malformed(parser, "a string");
  for (int kept = 0; *++parser->at != quote;) {
    if (*parser->at == '\\') parser->at++;
    char letter = *parser->at;
    if (!letter) return malformed(parser, "a closing quote");
    if (kept < MAX_STRING)
      string->text[kept++] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
  }
  parser->at++;
  return NULL;
}

/* A number too large for 64 bits saturates. The array's total size is then refused. */
static Error *parse_extent(Parser *parser, int64_t *extent) {
  if (!isdigit((unsigned char)peek(parser))) return malformed(parser, "a length");
  char *end = NULL;
  *extent = strtoll(parser->at, &end, 10);
  parser->at = end + (*end == 'L'); /* Python 2 wrote 3L. */
  return NULL;
}

static Error *parse_shape(Parser *parser, Shape *shape) {
  *shape = SHAPE_OF_SCALAR;
  TRY(expect(parser, "("));
  while (!take(parser, ")")) {
    int64_t extent = 0;
    TRY(parse_extent(parser, &extent));
    shape_add_axis(shape, extent);
    TRY(end_entry(parser, ')'));
  }
  return NULL;
}

static Error *grow(Layout *layout, int64_t count, int64_t size) {
  if (size > 0 && count > (MAX_ITEM_SIZE - layout->size) / size)
    return error_new("its items have more than %d bytes each", MAX_ITEM_SIZE);
  layout->size += (int)(count * size);
  return NULL;
}

static Error *add_field(Layout *layout, Scalar scalar, FieldPlace place) {
  TRY(type_append(&layout->type, type_of(scalar)));
  layout->places[layout->type.count - 1] = place;
  return NULL;
}

static const char *describe_kind(char kind) {
  switch (kind) {
  case 'f':
  case 'c': return "long doubles";
  case 'S':
  case 'U': return "strings";
  case 'O': return "Python objects";
  case 'm':
  case 'M': return "dates or times";
  case 'V': return "opaque bytes, which is also how NumPy saves bfloat16";
  default: return "unknown";
  }
}

/* The number of scalars that make up an item with this type code: 1, 2 for a complex number, or 0
 * if the code stands for another type. */
static int count_parts(const char *code, Scalar scalar) {
  const char *known = scalar_traits(scalar)->npy_code;
  if (!known) return 0;
  char complex[MAX_STRING];
  (void)snprintf(complex, sizeof complex, "c%d", 2 * scalar_size(scalar));
  return scalar_is_float(scalar) && strcmp(code, complex) == 0 ? 2 : strcmp(code, known) == 0;
}

/* NumPy writes padding as a field of opaque bytes with no name. */
static Error *add_dtype(Layout *layout, const char *dtype, bool may_be_padding) {
  const char *code = dtype + (*dtype && strchr("<>|=", *dtype));
  if (may_be_padding && code[0] == 'V' && isdigit((unsigned char)code[1]))
    return grow(layout, strtoll(code + 1, NULL, 10), 1);
  for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
    int parts = count_parts(code, scalar);
    for (int i = 0; i < parts; i++) {
      TRY(add_field(layout, scalar, (FieldPlace){layout->size, *dtype == '>'}));
      TRY(grow(layout, 1, scalar_size(scalar)));
    }
    if (parts > 0) return NULL;
  }
  return error_new("its dtype '%s' (%s) is unsupported; convert it with astype() to bool, or to "
                   "integers or floats of at most 64 bits",
                   dtype, describe_kind(*code));
}

/* Expands a subarray: repeats the fields from number `first` and byte `start` on, until there are
 * `copies` of them. */
static Error *repeat_fields(Layout *layout, int first, int start, int64_t copies) {
  if (copies == 0) return error_new("a field of its dtype is an empty array");
  int fields = layout->type.count - first, step = layout->size - start;
  TRY(grow(layout, copies - 1, step));
  for (int i = first; i < first + (copies - 1) * fields; i++) {
    FieldPlace place = {layout->places[i].offset + step, layout->places[i].big_endian};
    TRY(add_field(layout, layout->type.fields[i], place));
  }
  return NULL;
}

/* Parses a field's name: a string, or (title, name). */
static Error *parse_name(Parser *parser, String *name) {
  if (!take(parser, "(")) return parse_string(parser, name);
  TRY(parse_string(parser, name));
  TRY(expect(parser, ","));
  TRY(parse_string(parser, name));
  return expect(parser, ")");
}

static Error *parse_dtype(Parser *parser, bool may_be_padding);

/* Parses a field: (name, dtype) or (name, dtype, shape). */
static Error *parse_field(Parser *parser) {
  int first = parser->layout.type.count, start = parser->layout.size;
  String name;
  Shape shape = SHAPE_OF_SCALAR;
  TRY(expect(parser, "("));
  TRY(parse_name(parser, &name));
  TRY(expect(parser, ","));
  TRY(parse_dtype(parser, !name.text[0]));
  if (take(parser, ",") && peek(parser) == '(') TRY(parse_shape(parser, &shape));
  TRY(expect(parser, ")"));
  return repeat_fields(&parser->layout, first, start, shape.length);
}

static Error *parse_fields(Parser *parser) {
  if (++parser->nesting > MAX_NESTING) return error_new("its dtype is nested too deeply");
  while (!take(parser, "]")) {
    TRY(parse_field(parser));
    TRY(end_entry(parser, ']'));
  }
  parser->nesting--;
  return NULL;
}

static Error *parse_dtype(Parser *parser, bool may_be_padding) {
  if (take(parser, "[")) return parse_fields(parser);
  String dtype;
  TRY(parse_string(parser, &dtype));
  return add_dtype(&parser->layout, dtype.text, may_be_padding);
}

static Error *parse_descr(Parser *parser) {
  bool is_structured = peek(parser) == '[';
  parser->layout = (Layout){0};
  TRY(parse_dtype(parser, false));
  parser->layout.type.tuple = is_structured || parser->layout.type.count > 1;
  return parser->layout.type.count > 0 ? NULL : error_new("its dtype has no fields");
}

static Error *parse_boolean(Parser *parser, bool *value) {
  *value = take(parser, "True");
  return *value || take(parser, "False") ? NULL : malformed(parser, "True or False");
}

static Error *parse_entry(Parser *parser, Shape *shape, bool *is_fortran) {
  String key;
  TRY(parse_string(parser, &key));
  TRY(expect(parser, ":"));
  if (strcmp(key.text, "descr") == 0) return parse_descr(parser);
  if (strcmp(key.text, "shape") == 0) return parse_shape(parser, shape);
  if (strcmp(key.text, "fortran_order") == 0) return parse_boolean(parser, is_fortran);
  return error_new("its .npy header has the unknown key '%s'", key.text);
}

static Error *parse_header(const char *text, StoredArray *array) {
  Parser parser = {.start = text, .at = text};
  Shape shape = {.length = -1};
  bool is_fortran = false;
  TRY(expect(&parser, "{"));
  while (!take(&parser, "}")) {
    TRY(parse_entry(&parser, &shape, &is_fortran));
    TRY(end_entry(&parser, '}'));
  }
  if (parser.layout.type.count == 0) return error_new("its .npy header lacks 'descr'");
  if (shape.length < 0) return error_new("its .npy header lacks 'shape'");
  if (shape.length == INT64_MAX) return error_new("its shape has more items than any file holds");
  *array = (StoredArray){parser.layout, shape, is_fortran && shape.axis_count > 1};
  return NULL;
}

bool npy_has_signature(const char *start, int64_t size) {
  return size >= MAGIC_SIZE && memcmp(start, MAGIC, MAGIC_SIZE) == 0;
}

static Error *read_part(Source *source, void *bytes, int64_t size) {
  if (size > source_left(source)) return error_new("it is truncated within its .npy header");
  return source_read(source, bytes, size);
}

/* The versions of .npy differ only in the width of this size, and in the encoding of field
 * names. */
static Error *read_header_size(Source *source, uint32_t *size) {
  char magic[MAGIC_SIZE] = "";
  TRY(read_part(source, magic, sizeof magic));
  if (!npy_has_signature(magic, sizeof magic))
    return error_new("it does not start with NumPy's magic string");
  uint8_t version[2] = {0};
  TRY(read_part(source, version, sizeof version));
  if (version[0] < 1 || version[0] > 3 || version[1] != 0)
    return error_new(".npy version %d.%d is unsupported; 1.0, 2.0 and 3.0 can be read", version[0],
                     version[1]);
  *size = 0;
  TRY(read_part(source, size, version[0] == 1 ? 2 : 4));
  if (*size <= MAX_HEADER_SIZE) return NULL;
  return error_new("its .npy header is too long, at %u bytes", *size);
}

Error *npy_read_header(Source *source, StoredArray *array) {
  uint32_t size = 0;
  TRY(read_header_size(source, &size));
  char *text = calloc(size + 1, 1);
  if (!text) return error_no_host_memory();
  Error *error = read_part(source, text, size);
  if (!error) error = parse_header(text, array);
  free(text);
  if (error) return error;
  int64_t present = source_left(source) / array->layout.size;
  if (present >= array->shape.length) return NULL;
  return error_new("it is truncated: its header promises %lld items, and it holds %lld",
                   (long long)array->shape.length, (long long)present);
}

static void write_scalar(Text *text, Scalar scalar) {
  text_format(text, "'%c%s'", scalar_size(scalar) == 1 ? '|' : '<',
              scalar_traits(scalar)->npy_code);
}

static void write_fields(Text *text, Type type) {
  for (int i = 0; i < type.count; i++) {
    text_format(text, "%s('f%d', ", i == 0 ? "[" : ", ", i);
    write_scalar(text, type.fields[i]);
    text_add(text, ")");
    int next = i + 1 < type.count ? type_offset(type, i + 1) : type_size(type);
    int padding = next - type_offset(type, i) - scalar_size(type.fields[i]);
    if (padding > 0) text_format(text, ", ('', '|V%d')", padding);
  }
  text_add(text, "]");
}

/* Pads as NumPy does: the length has room to grow in place, and the items start at a multiple of 64
 * bytes. */
static void write_dict(Text *dict, Type type, int64_t length) {
  enum { PREFIX_SIZE = MAGIC_SIZE + 4, LENGTH_ROOM = 21, ALIGNMENT = 64 };
  text_add(dict, "{'descr': ");
  if (type.tuple)
    write_fields(dict, type);
  else
    write_scalar(dict, type.fields[0]);
  char digits[LENGTH_ROOM];
  int room = LENGTH_ROOM - snprintf(digits, sizeof digits, "%lld", (long long)length);
  text_format(dict, ", 'fortran_order': False, 'shape': (%s,), }%*s", digits, room, "");
  text_format(dict, "%*s\n", ALIGNMENT - (int)((PREFIX_SIZE + dict->length + 1) % ALIGNMENT), "");
}

bool npy_has_type(Type type) {
  for (int i = 0; i < type.count; i++)
    if (!scalar_traits(type.fields[i])->npy_code) return false;
  return true;
}

/* Writes version 1.0, which every NumPy reads. Its 16-bit header size is enough for any tuple. */
void npy_write_header(Text *text, Type type, int64_t length) {
  Text dict = {0};
  write_dict(&dict, type, length);
  text_add(text, MAGIC);
  text_append(text, (uint8_t[]){1, 0, (uint8_t)dict.length, (uint8_t)(dict.length >> 8)}, 4);
  text_join(text, &dict);
  text_free(&dict);
}
