#include "kernels/formats/array_names.h"

#include <jansson.h>
#include <stdio.h>

enum { MAX_LISTED = 50, MAX_NAME_SIZE = 1024 };

ShownName array_name_shown(const char *name) {
  ShownName shown;
  if (snprintf(shown.text, sizeof shown.text, "%s", name) >= (int)sizeof shown.text) {
    char *end = shown.text + sizeof shown.text - sizeof "...";
    while (end > shown.text && (*end & 0xc0) == 0x80) end--; /* Keeps UTF-8 sequences whole. */
    memcpy(end, "...", sizeof "...");
  }
  for (char *at = shown.text; *at; at++)
    if ((unsigned char)*at < ' ' || *at == 0x7f) *at = '?';
  return shown;
}

/* Jansson makes a string only of valid UTF-8. */
Error *array_name_check(const char *name) {
  json_t *string = strlen(name) <= MAX_NAME_SIZE ? json_string(name) : NULL;
  Error *error =
      string && *name ? NULL : error_new("the name must be UTF-8 of 1 to %d bytes", MAX_NAME_SIZE);
  json_decref(string);
  return error;
}

static int count_containing(const Text *names, const char *part) {
  int count = 0;
  FOR_EACH_STRING(name, names) count += strstr(name, part) != NULL;
  return count;
}

static void list_containing(Text *message, const Text *names, const char *part) {
  int count = 0;
  FOR_EACH_STRING(name, names) {
    if (strstr(name, part) && ++count <= MAX_LISTED)
      text_format(message, "%s'%s'", count > 1 ? ", " : "", array_name_shown(name).text);
  }
  if (count > MAX_LISTED)
    text_format(message, " and %d more; give a part of a name to narrow this list",
                count - MAX_LISTED);
}

/* A model has hundreds of arrays, so a long list is narrowed to the names that contain `wanted`. */
static Error *choice_error(const Text *names, int count, const char *wanted) {
  bool narrows = wanted && count > MAX_LISTED && count_containing(names, wanted) > 0;
  Text message = {0};
  if (wanted)
    text_format(&message, "it has no array named '%s'; %s ", array_name_shown(wanted).text,
                narrows ? "the names that contain this are" : "it has");
  else
    text_format(&message, "it has %d arrays; choose one with {name = ...} from ", count);
  list_containing(&message, names, narrows ? wanted : "");
  Error *error = message.failed ? error_no_host_memory() : error_new("%s", message.data);
  text_free(&message);
  return error;
}

Error *array_name_choose(const Text *names, const char *wanted, const char **chosen) {
  TRY(text_status(names));
  int count = count_containing(names, "");
  if (count == 0) return error_new("it holds no arrays");
  FOR_EACH_STRING(name, names) {
    *chosen = name;
    if (wanted ? strcmp(name, wanted) == 0 : count == 1) return NULL;
  }
  return choice_error(names, count, wanted);
}
