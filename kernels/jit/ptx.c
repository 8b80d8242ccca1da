#include "kernels/jit/ptx.h"

static const char *end_of_body(const char *at) {
  for (int depth = 0; *at; at++) {
    if (at[0] == '/' && at[1] == '/')
      at += strcspn(at, "\n") - 1;
    else
      depth += (*at == '{') - (*at == '}');
    if (depth == 0) return at + 1;
  }
  return at;
}

static const char *start_of_line(const char *text, const char *at) {
  while (at > text && at[-1] != '\n') at--;
  return at;
}

static bool is_in_comment(const char *text, const char *at) {
  const char *line = start_of_line(text, at);
  return memmem(line, (size_t)(at - line), "//", strlen("//"));
}

/* Finds the first entry from `from` on. */
static bool find_entry(const char *from, PtxEntry *entry) {
  static const char directive[] = ".entry ";
  const char *start = strstr(from, directive);
  while (start && is_in_comment(from, start)) start = strstr(start + 1, directive);
  if (!start) return false;
  const char *name = start + strlen(directive), *end = name + strcspn(name, "{;");
  while (*end == ';' && end[-1] == '"') end += 1 + strcspn(end + 1, "{;"); /* A .pragma */
  *entry = (PtxEntry){start_of_line(from, start), name,
                      *end == '{' ? end_of_body(end) : end + (*end == ';'),
                      strcspn(name, "( \t\r\n"), *end == '{'};
  return true;
}

static bool defines(const PtxEntry *entry, const char *symbol) {
  return entry->has_body && entry->name_length == strlen(symbol) &&
         text_starts_with(entry->name, symbol);
}

bool ptx_find_kernel(const char *ptx, const char *symbol, PtxEntry *entry) {
  for (; find_entry(ptx, entry); ptx = entry->end)
    if (defines(entry, symbol)) return true;
  return false;
}

void ptx_list_kernels(const char *ptx, Text *symbols) {
  for (PtxEntry entry; find_entry(ptx, &entry); ptx = entry.end)
    if (entry.has_body) text_format(symbols, "%.*s%c", (int)entry.name_length, entry.name, '\0');
}

/* Leaves out the comments that name kernels, the constants of gpush's own text, and the gaps that
 * both leave. */
static void append_lines(const char *text, const char *end, Text *kept) {
  while (text < end) {
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    size_t length = (size_t)((newline ? newline + 1 : end) - text);
    bool adds_gap = *text == '\n' && kept->length > 1 && kept->data[kept->length - 2] == '\n';
    if (!text_starts_with(text, "\t// .") && !adds_gap &&
        !memmem(text, length, "gpush_user", strlen("gpush_user")))
      text_append(kept, text, length);
    text += length;
  }
}

void ptx_keep_kernel(const char *ptx, const char *symbol, Text *kept) {
  for (PtxEntry entry; find_entry(ptx, &entry); ptx = entry.end) {
    append_lines(ptx, entry.start, kept);
    if (defines(&entry, symbol))
      text_format(kept, "%.*s\n", (int)(entry.end - entry.start), entry.start);
  }
  append_lines(ptx, ptx + strlen(ptx), kept);
}
