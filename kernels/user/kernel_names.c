#include "kernels/user/kernel_names.h"

#include "kernels/support/demangle.h"
#include "kernels/user/tokens.h"

#include <stdlib.h>

enum { MAX_LISTED = 100 };

/* A kernel's declaration, such as "ns::k<int>(int*)", and where its parts end. */
typedef struct Kernel {
  const char *symbol;
  Text text;
  int scope_end, base_end, name_end; /* After "ns::", after "k", and after "<int>". */
  bool is_match;
} Kernel;

typedef struct Kernels {
  Kernel *all;
  int count;
} Kernels;

/* A function as a template's argument is demangled as "&(f(int))", where C++ wants "&f". */
static void simplify_function_arguments(char *text) {
  for (char *at = text; (at = strstr(at, "&(")); at++) {
    char *end = at + 2, *parameters = NULL;
    for (int depth = 1; *end && depth > 0; end++) {
      if (*end == '(' && depth == 1) parameters = end;
      depth += (*end == '(') - (*end == ')');
    }
    if (!parameters) continue;
    const char *name = at + 2 + (text_starts_with(at + 2, "void ") ? strlen("void ") : 0);
    size_t length = (size_t)(parameters - name);
    memmove(at + 1, name, length);
    memmove(at + 1 + length, end, strlen(end) + 1);
  }
}

/* A space outside all brackets ends the result type, which a template's symbol has. */
static Kernel describe(const char *symbol) {
  Kernel kernel = {.symbol = symbol};
  char *whole = demangle_as_source(symbol);
  if (whole) simplify_function_arguments(whole);
  int angles = 0, parentheses = 0;
  for (const char *at = whole ? whole : symbol; *at; at++) {
    bool is_outside = angles == 0 && parentheses == 0;
    int length = (int)kernel.text.length;
    if (is_outside && *at == ' ') {
      text_free(&kernel.text);
      kernel = (Kernel){.symbol = symbol};
      continue;
    }
    if (is_outside && *at == ':') kernel.scope_end = length + 1;
    if (is_outside && *at == '<') kernel.base_end = length;
    if (is_outside && *at == '(') kernel.name_end = length;
    if (parentheses == 0) angles += (*at == '<') - (*at == '>');
    parentheses += (*at == '(') - (*at == ')');
    text_append(&kernel.text, at, 1);
  }
  if (!kernel.name_end) kernel.name_end = (int)kernel.text.length;
  if (kernel.base_end <= kernel.scope_end) kernel.base_end = kernel.name_end;
  free(whole);
  return kernel;
}

/* Whether a part of the declaration has the tokens of `wanted`. */
static bool spells(const Kernel *kernel, int start, int end, const char *wanted) {
  const char *text = text_string(&kernel->text);
  CxxToken own = token_first(text + start), other = token_first(wanted);
  for (; own.length && own.start < text + end; own = token_after(own), other = token_after(other))
    if (!token_equals(own, other)) return false;
  return other.length == 0;
}

/* CUB's headers define a kernel whether or not it is used, and calls of CUB and Thrust add more. */
static bool is_from_library(const Kernel *kernel) {
  static const char *const scopes[] = {"cub::", "thrust::", "cuda::", "gpush_user::"};
  for (int i = 0; i < COUNT_OF(scopes); i++)
    if (text_starts_with(text_string(&kernel->text), scopes[i])) return true;
  return false;
}

static bool matches(const Kernel *kernel, const char *wanted, bool is_exact) {
  if (!wanted) return !is_from_library(kernel);
  int ends[] = {(int)kernel->text.length, kernel->name_end, kernel->base_end};
  for (int i = 0; i < COUNT_OF(ends) - is_exact; i++)
    if (spells(kernel, 0, ends[i], wanted) ||
        (!is_exact && spells(kernel, kernel->scope_end, ends[i], wanted)))
      return true;
  return strcmp(kernel->symbol, wanted) == 0;
}

static int mark_matches(Kernels kernels, const char *wanted, bool is_exact) {
  int count = 0;
  for (int i = 0; i < kernels.count; i++) {
    kernels.all[i].is_match = matches(&kernels.all[i], wanted, is_exact);
    count += kernels.all[i].is_match;
  }
  return count;
}

/* The parameters are written only to tell overloads apart. */
static void write_name(Kernels kernels, const Kernel *kernel, Text *name) {
  size_t length = (size_t)kernel->name_end;
  const char *text = text_string(&kernel->text);
  for (const Kernel *other = kernels.all; other < kernels.all + kernels.count; other++)
    if (other != kernel && other->name_end == kernel->name_end &&
        strncmp(text_string(&other->text), text, (size_t)kernel->name_end) == 0)
      length = kernel->text.length;
  text_append(name, text, length);
  name->failed |= kernel->text.failed;
}

static bool has_instance(Kernels kernels, const char *template) {
  for (const Kernel *kernel = kernels.all; kernel < kernels.all + kernels.count; kernel++)
    if (kernel->base_end < kernel->name_end &&
        spells(kernel, kernel->scope_end, kernel->base_end, template))
      return true;
  return false;
}

/* Writes a line for each marked kernel, and for each template that has no instance. Returns how
 * many those are. */
static int write_list(Kernels kernels, const Text *templates, Text *lines) {
  int count = 0;
  for (int i = 0; i < kernels.count; i++) {
    if (!kernels.all[i].is_match || ++count > MAX_LISTED) continue;
    text_add(lines, "\n  ");
    write_name(kernels, &kernels.all[i], lines);
  }
  FOR_EACH_STRING(template, templates) {
    if (!has_instance(kernels, template) && ++count <= MAX_LISTED)
      text_format(lines, "\n  %s<...>, a template, whose arguments the name must give", template);
  }
  if (count > MAX_LISTED) text_format(lines, "\n  and %d more", count - MAX_LISTED);
  return count;
}

static Error *choose(Kernels kernels, const Text *templates, const char *wanted, const char *where,
                     Text *lines) {
  int count = mark_matches(kernels, wanted, true);
  if (count == 0) count = mark_matches(kernels, wanted, false);
  if (wanted && count == 1) return NULL;
  if (wanted && count > 1) {
    write_list(kernels, &(Text){0}, lines);
    return error_new("'%s' names %d kernels of %s; the option name must be one of these:%s", wanted,
                     count, where, text_string(lines));
  }
  count = mark_matches(kernels, NULL, true);
  int listed = write_list(kernels, templates, lines);
  if (listed == 0)
    return error_new("%s has no kernel (__global__ function) of its own; gpu.native runs a host "
                     "function",
                     where);
  if (wanted)
    return error_new("%s has no kernel named '%s'; it has:%s", where, wanted, text_string(lines));
  if (listed == 1 && count == 1) return NULL;
  return error_new("the option name must say which kernel of %s to use; it has:%s", where,
                   text_string(lines));
}

Error *kernel_choose(const KernelList *list, const char *wanted, const char *where,
                     const char **symbol, Text *name) {
  TRY(text_status(&list->symbols));
  TRY(text_status(&list->templates));
  size_t count = 0;
  FOR_EACH_STRING(each, &list->symbols) count++;
  Kernels kernels = {calloc(count + 1, sizeof(Kernel)), 0};
  if (!kernels.all) return error_no_host_memory();
  FOR_EACH_STRING(each, &list->symbols) kernels.all[kernels.count++] = describe(each);
  Text lines = {0};
  Error *error = choose(kernels, &list->templates, wanted, where, &lines);
  for (int i = 0; !error && i < kernels.count; i++) {
    if (!kernels.all[i].is_match) continue;
    *symbol = kernels.all[i].symbol;
    write_name(kernels, &kernels.all[i], name);
  }
  for (int i = 0; i < kernels.count; i++) text_free(&kernels.all[i].text);
  free(kernels.all);
  text_free(&lines);
  return error ? error : text_status(name);
}

void kernel_list_free(KernelList *list) {
  text_free(&list->symbols);
  text_free(&list->templates);
}
