#include "kernels/formats/text_file.h"

#include <stdint.h>

typedef enum Encoding { BYTES, UTF16_LITTLE, UTF16_BIG } Encoding;

/* Leaves the file at its first character. */
static Encoding read_byte_order_mark(FILE *file) {
  if (fseeko(file, 0, SEEK_SET) != 0) return BYTES;
  int first = getc(file), second = first == EOF ? EOF : getc(file);
  if (first == 0xff && second == 0xfe) return UTF16_LITTLE;
  if (first == 0xfe && second == 0xff) return UTF16_BIG;
  (void)fseeko(file, 0, SEEK_SET);
  return BYTES;
}

static int read_unit(FILE *file, Encoding encoding) {
  int first = getc_unlocked(file);
  if (encoding == BYTES || first == EOF) return first;
  int second = getc_unlocked(file);
  if (second == EOF) return EOF;
  return encoding == UTF16_LITTLE ? second << 8 | first : first << 8 | second;
}

/* Reads the rest of a UTF-8 sequence, and returns whether it is all there. */
static bool read_sequence(FILE *file, int lead) {
  if (lead < 0xc2 || lead > 0xf4) return false;
  for (int rest = 1 + (lead >= 0xe0) + (lead >= 0xf0); rest > 0; rest--) {
    int next = getc_unlocked(file);
    if ((next & 0xc0) == 0x80) continue;
    (void)ungetc(next, file);
    return false;
  }
  return true;
}

/* Raw floats often have no control byte. What sets them apart is their share of "foreign" units,
 * which are neither ASCII nor UTF-8. */
bool file_is_text(FILE *file) {
  Encoding encoding = read_byte_order_mark(file);
  int64_t count = 0, foreign = 0;
  bool has_lines = false;
  for (int unit = 0; (unit = read_unit(file, encoding)) != EOF; count++) {
    if (unit == 0x7f || (unit < ' ' && (unit < '\t' || unit > '\r'))) return false;
    has_lines |= unit == '\n' || unit == '\r';
    foreign += unit > 0x7f && !(encoding == BYTES && read_sequence(file, unit));
  }
  return foreign == 0 ? count > 0 : has_lines && 4 * foreign < count;
}
