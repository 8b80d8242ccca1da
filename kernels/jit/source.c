#include "kernels/jit/source.h"

#include "kernels/support/embedded.h"

#include <assert.h>
#include <string.h>

extern const EmbeddedFile runtime_sources[];

enum { MAX_FILES = 256 };

typedef struct Assembly {
  Text *source;
  bool included[MAX_FILES];
} Assembly;

static const EmbeddedFile *included_by(const char *line) {
  static const char directive[] = "#include \"";
  if (!text_starts_with(line, directive)) return NULL;
  const char *name = line + strlen(directive);
  return embedded_find(runtime_sources, name, strcspn(name, "\""));
}

/* The #line directives make compilers and profilers name the real files. */
static void expand(Assembly *assembly, const char *name, const char *text) {
  text_format(assembly->source, "#line 1 \"%s\"\n", name);
  for (int number = 1; *text; number++) {
    size_t length = strcspn(text, "\n");
    const EmbeddedFile *file = included_by(text);
    assert(!file || file - runtime_sources < MAX_FILES);
    if (file && !assembly->included[file - runtime_sources]) {
      assembly->included[file - runtime_sources] = true;
      expand(assembly, file->name, file->text);
      text_format(assembly->source, "#line %d \"%s\"", number + 1, name);
    } else if (!file && !text_starts_with(text, "#pragma once")) {
      text_append(assembly->source, text, length);
    }
    text_add(assembly->source, "\n");
    text += length + (text[length] == '\n');
  }
}

void source_expand(const char *text, Text *source) {
  expand(&(Assembly){.source = source}, "generated", text);
}

Error *source_assemble(const Program *program, Text *source) {
  Text generated = {0};
  program_write(program, &generated);
  source_expand(text_string(&generated), source);
  source->failed |= generated.failed;
  text_free(&generated);
  return text_status(source);
}
